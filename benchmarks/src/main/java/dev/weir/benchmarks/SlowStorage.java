package dev.weir.benchmarks;

import dev.weir.domain.reading.Settlement;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.storage.StoragePlugin;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.fault.FaultyStorage;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Makes one step of the server's real storage take as long as a store of a given capacity would need. */
public final class SlowStorage implements StoragePlugin {
    private static final String STEP = "weir.benchmark.slowStep";
    private static final String CAPACITY = "weir.benchmark.capacity";

    static List<String> jvmOptions(Step step, int messagesPerSecond) {
        return List.of("-D" + STEP + "=" + step, "-D" + CAPACITY + "=" + messagesPerSecond);
    }

    static boolean isAskedFor(List<String> jvmOptions) {
        return jvmOptions.stream().anyMatch(option -> option.startsWith("-D" + STEP));
    }

    @Override
    public Storage plugInto(Storage stock) {
        Step step = Step.valueOf(System.getProperty(STEP, Step.NOTHING.name()));
        if (step == Step.NOTHING) {
            return stock;
        }
        long nanosEach = TimeUnit.SECONDS.toNanos(1) / Long.parseLong(System.getProperty(CAPACITY));
        var slowed = new FaultyStorage(stock);
        slowed.always(step == Step.STAGING ? "staging.append" : "deduplication.store", call -> {
            long end = System.nanoTime() + messagesIn(call) * nanosEach;
            Object result = call.proceed();
            while (System.nanoTime() < end) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
            return result;
        });
        return slowed;
    }

    private static long messagesIn(Fault.Call call) {
        Object work = Objects.requireNonNull(call.arguments().get(0));
        return work instanceof Settlement settlement
                ? settlement.toStore().size()
                : ((List<?>) work)
                        .stream()
                                .mapToLong(batch -> ((StagedBatch) batch).messageCount())
                                .sum();
    }

    enum Step {
        NOTHING,
        STAGING,
        SETTLING
    }
}
