package dev.weir.application.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Fence;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.memory.MemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final List<String> calls = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "PT10S")
    void aDutyRestsAfterItsStepUntilItIsClosed(Duration leaseTerm) {
        Workers workers = workers(leaseTerm);
        var task = new FencedTask() {
            @Override
            public int step(Fence fence) {
                calls.add("step");
                return 1;
            }

            @Override
            public void rest(Pause pause) {
                calls.add("rest");
                pause.forNanos(LONG.toNanos());
                pause.forNanos(LONG.toNanos());
                calls.add("woken");
            }
        };
        workers.add(Duty.SETTLING, "settle", task, new Signal(), LONG);

        workers.start(Thread::new);
        await().until(() -> calls.contains("rest"));
        workers.close(LONG);

        assertThat(calls).containsExactly("step", "rest", "woken");
    }

    @Test
    void aTaskStepsAgainOnceItsPauseHasRunOut() {
        Workers workers = workers(null);
        var task = new FencedTask() {
            @Override
            public int step(Fence fence) {
                calls.add("step");
                return calls.size() == 1 ? 1 : 0;
            }

            @Override
            public void rest(Pause pause) {
                pause.forNanos(Duration.ofMillis(1).toNanos());
                calls.add("rested");
            }
        };
        workers.add(Duty.SETTLING, "settle", task, new Signal(), LONG);

        workers.start(Thread::new);
        await().until(() -> calls.size() >= 3);
        workers.close(LONG);

        assertThat(calls).startsWith("step", "rested", "step");
    }

    private static Workers workers(Duration leaseTerm) {
        var workers = new Workers(new ManualClock(), new MemoryStorage().leases(), leaseTerm, Runnable::run);
        workers.add("first", () -> 0);
        return workers;
    }
}
