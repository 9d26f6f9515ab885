package dev.weir.testkit.contract;

import java.util.ArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Runs work on several threads that start together. A failure on any of them fails the test. {@link Interleaving} forces
 * an order on them.
 */
final class Race {
    private static final long PATIENCE_SECONDS = 60;
    private static final int LARGE_WRITES = 3;

    private Race() {}

    static void run(int threads, IntConsumer work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            var start = new CyclicBarrier(threads);
            var results = new ArrayList<Future<?>>();
            for (int i = 0; i < threads; i++) {
                int thread = i;
                results.add(pool.submit(() -> {
                    start.await();
                    work.accept(thread);
                    return thread;
                }));
            }
            for (Future<?> result : results) {
                result.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        } catch (ExecutionException | TimeoutException e) {
            throw new AssertionError("one of " + threads + " threads failed: " + e, e);
        } finally {
            pool.shutdownNow();
        }
    }

    /** Runs the writers, and beside them the reader: over and over, and once more when they have all ended. */
    static void runBeside(Runnable reader, int writers, IntConsumer write) {
        var writing = new AtomicInteger(writers);
        run(writers + 1, thread -> {
            if (thread == writers) {
                while (writing.get() > 0 && !Thread.currentThread().isInterrupted()) {
                    reader.run();
                }
                reader.run();
                return;
            }
            try {
                write.accept(thread);
            } finally {
                writing.decrementAndGet();
            }
        });
    }

    /**
     * Repeats the small work for as long as a large write takes, for each of several. This finds a late commit in an adapter
     * that passes no {@link Pause} while it writes, as one that sends a whole batch does.
     */
    static <T> void overtake(Supplier<T> largeInput, Consumer<T> largeWrite, Runnable small) {
        for (int i = 0; i < LARGE_WRITES; i++) {
            T input = largeInput.get();
            runBeside(small, 1, writer -> largeWrite.accept(input));
        }
    }
}
