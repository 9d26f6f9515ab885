package dev.weir.support.servlet;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of many exchanges, one at a time. It is a daemon that ends when idle, so it needs no closing. Each open
 * exchange queues a few steps at most, so the container's limit on connections bounds the queue.
 */
final class IoThread implements Executor {
    private static final Logger LOG = System.getLogger(IoThread.class.getPackageName());
    private static final long IDLE_SECONDS = 10;

    private final ScheduledThreadPoolExecutor steps;
    private volatile @Nullable Thread thread;

    IoThread(String name) {
        steps = new ScheduledThreadPoolExecutor(1, work -> {
            var started = new Thread(null, work, name, 0, false);
            started.setDaemon(true);
            thread = started;
            return started;
        });
        steps.setRemoveOnCancelPolicy(true);
        steps.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        steps.allowCoreThreadTimeOut(true);
    }

    boolean isCurrent() {
        return Thread.currentThread().equals(thread);
    }

    @Override
    public void execute(Runnable step) {
        steps.execute(() -> run(step));
    }

    /** Returns what cancels the step. */
    Runnable schedule(Duration delay, Runnable step) {
        Future<?> scheduled = steps.schedule(() -> run(step), delay.toMillis(), TimeUnit.MILLISECONDS);
        return () -> scheduled.cancel(false);
    }

    private static void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            LOG.log(Level.ERROR, "a request failed", e);
        }
    }
}
