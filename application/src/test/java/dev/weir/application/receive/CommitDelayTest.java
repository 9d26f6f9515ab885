package dev.weir.application.receive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.application.monitor.Gauges;
import dev.weir.application.monitor.Meters;
import dev.weir.application.monitor.QuarantineRoom;
import dev.weir.application.task.Signal;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.reception.LoadLimits;
import dev.weir.domain.reception.Receipt;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.memory.MemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class CommitDelayTest {
    private static final Duration ONE_WAIT = Duration.ofNanos(250_000);

    private final MemoryStorage storage = new MemoryStorage();
    private final ManualClock clock = new ManualClock();
    private final CommitQueue queue = new CommitQueue(clock, new LoadLimits(4000, 1, 1, 0), new Signal(), why -> null);
    private final StagingWriter writer = new StagingWriter(
            queue,
            storage.staging(),
            clock,
            new Gauges(storage, () -> Long.MAX_VALUE, new QuarantineRoom(1, 1), clock),
            new Meters(clock, Monitor.NONE),
            new Signal(),
            1);

    @Test
    void aSenderThatIsAloneIsNotDelayed() {
        assertThat(delay(0, 1)).isZero();
    }

    @Test
    void theCommitBeginsOnceNothingMoreArrives() {
        assertThat(delay(3, 0)).isEqualTo(ONE_WAIT);
    }

    @Test
    void theCommitWaitsForAsLongAsMessagesArrive() {
        var arrivals = List.of(6, 0).iterator();

        assertThat(delay(3, arrivals::next)).isEqualTo(ONE_WAIT.multipliedBy(2));
    }

    @Test
    void aLargeGroupIsDelayedNoFurther() {
        assertThat(delay(498, 1)).isEqualTo(ONE_WAIT.multipliedBy(2));
    }

    @Test
    void aSteadyTrickleDelaysEachCommitByTwoMilliseconds() {
        assertThat(delay(1, 1)).isEqualTo(Duration.ofMillis(2));
        assertThat(delay(1, 1)).isEqualTo(Duration.ofMillis(2));
    }

    private Duration delay(int arrivedDuringTheCommit, int arrivingInEachWait) {
        return delay(arrivedDuringTheCommit, () -> arrivingInEachWait);
    }

    private Duration delay(int arrivedDuringTheCommit, IntSupplier arrivingInNextWait) {
        arrive(arrivedDuringTheCommit);
        var total = new AtomicLong();
        writer.rest(nanos -> {
            total.addAndGet(nanos);
            arrive(arrivingInNextWait.getAsInt());
        });
        return Duration.ofNanos(total.get());
    }

    private void arrive(int messages) {
        queue.submit(new byte[0], messages, 0, Receipt.Accepted.CARRY_ON);
    }
}
