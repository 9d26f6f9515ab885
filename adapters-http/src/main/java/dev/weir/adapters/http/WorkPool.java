package dev.weir.adapters.http;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A few threads behind a bounded queue. They are daemons that end when idle, so there is nothing to close. */
final class WorkPool {
    private static final long IDLE_SECONDS = 10;

    private final ThreadPoolExecutor executor;

    WorkPool(String name, int threads, int queued) {
        var count = new AtomicInteger();
        ThreadFactory factory = work -> {
            var thread = new Thread(work, "weir-http-" + name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
        executor = new ThreadPoolExecutor(
                threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(queued), factory);
        executor.allowCoreThreadTimeOut(true);
    }

    /** Throws a 503 if the queue is full. Work whose future is completed while it is queued never runs. */
    <T> CompletableFuture<T> submit(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, executor);
        } catch (RejectedExecutionException full) {
            throw Problem.unavailable("too many requests are waiting");
        }
    }
}
