package dev.weir.adapters.zmq;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The bus's one thread, as other threads reach it. A task that it has accepted runs before it closes. */
final class BusThread {
    static final int MAX_HELPERS = 64;

    private static final long PATIENCE_MS = 2_000;
    private static final long HELPER_IDLE_SECONDS = 30;

    @SuppressWarnings("deprecation") // Netty 4.1 lacks the successor of NioEventLoopGroup.
    private final EventLoopGroup group = new NioEventLoopGroup(1, new DefaultThreadFactory("weir-bus"));

    private final EventLoop loop = group.next();
    private boolean closed;

    /** Returns threads for callers' code, which come and go with the work. Whoever queues for them sets the bound. */
    static ExecutorService helpers(String name, int count) {
        var pool = new ThreadPoolExecutor(
                count,
                count,
                HELPER_IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("weir-bus-" + name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    EventLoop loop() {
        return loop;
    }

    /** Returns false if the bus is closed. */
    synchronized boolean post(Runnable task) {
        if (!closed) {
            loop.execute(task);
        }
        return !closed;
    }

    /** Runs the task there and waits. It throws what the task throws, or {@link IllegalStateException} once closed. */
    <T> T call(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(task, work -> {
                        if (!post(work)) {
                            throw new IllegalStateException("the bus is closed");
                        }
                    })
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Refuses tasks from now on, and returns false if it already did. */
    synchronized boolean stopIntake() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    void end() {
        group.shutdownGracefully(0, PATIENCE_MS, TimeUnit.MILLISECONDS).awaitUninterruptibly(PATIENCE_MS);
    }
}
