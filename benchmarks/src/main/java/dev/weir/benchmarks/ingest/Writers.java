package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Background;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A peer's threads, which share the workload's readings among them until they are stopped. */
final class Writers {
    private final AtomicLong next = new AtomicLong();
    private final AtomicLong done = new AtomicLong();
    private List<FutureTask<Boolean>> threads = List.of();
    private volatile boolean stopped;

    void start(int count, Work work) {
        Callable<Boolean> task = () -> {
            work.run();
            return true;
        };
        threads = Stream.generate(() -> Background.start("writer", task))
                .limit(count)
                .toList();
    }

    boolean goOn() {
        return !stopped;
    }

    /** Returns the number of a reading that no thread has had. */
    long take() {
        return next.getAndIncrement();
    }

    long taken() {
        return next.get();
    }

    void count(int readings) {
        done.addAndGet(readings);
    }

    /** Fails if a thread has. */
    long done() throws InterruptedException, ExecutionException {
        for (FutureTask<Boolean> thread : threads) {
            if (thread.isDone()) {
                thread.get();
            }
        }
        return done.get();
    }

    void stop() throws InterruptedException, ExecutionException {
        stopped = true;
        for (FutureTask<Boolean> thread : threads) {
            thread.get();
        }
    }

    /** What each thread does. */
    interface Work {
        void run() throws Exception;
    }
}
