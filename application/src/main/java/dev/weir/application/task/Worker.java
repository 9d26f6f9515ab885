package dev.weir.application.task;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs one task, on its own thread or stepped by the host, and retries with backoff when it fails. */
final class Worker {

    private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LAST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long STALL_SECONDS = 10;

    private final String name;
    private final Task task;
    private final long idleNanos;
    private final TimeSource time;
    private final FailureLog log;
    private final Signal signal;

    private volatile @Nullable Thread thread;
    private volatile boolean stopped;
    private volatile @Nullable Thread stepping;
    private volatile long steppingSinceNanos;
    private volatile @Nullable Throwable failure;
    private volatile long retryAtNanos;
    private long retryNanos;

    /** The thread steps the task whenever the signal is raised, and otherwise once in each idle period. */
    Worker(String name, Task task, Signal signal, Duration idlePeriod, TimeSource time, FailureLog log) {
        this.name = name;
        this.task = task;
        this.signal = signal;
        this.idleNanos = idlePeriod.toNanos();
        this.time = time;
        this.log = log;
    }

    /** Steps the task, unless it is waiting to retry. Never throws. */
    synchronized int step() {
        if (stopped) {
            return 0;
        }
        if (nanosToRetry() > 0) {
            task.abandon(Receipt.Busy.Cause.STORAGE_UNAVAILABLE);
            return 0;
        }
        steppingSinceNanos = time.monotonicNanos();
        stepping = Thread.currentThread();
        try {
            int work = task.step();
            if (failure != null) {
                failure = null;
                log.recovered(name);
            }
            return work;
        } catch (RuntimeException e) {
            retryNanos = failure == null ? FIRST_RETRY_NANOS : Math.min(2 * retryNanos, LAST_RETRY_NANOS);
            retryAtNanos = time.monotonicNanos() + retryNanos;
            failure = e;
            log.failed(name, e);
        } catch (Error e) {
            // The task's state can no longer be trusted. It stays down, and health says so.
            retryAtNanos = time.monotonicNanos() + Long.MAX_VALUE / 2;
            failure = e;
            log.died(name, e);
        } finally {
            stepping = null;
        }
        task.abandon(Receipt.Busy.Cause.STORAGE_UNAVAILABLE);
        return 0;
    }

    void start(ThreadFactory threads) {
        Thread started = threads.newThread(this::run);
        started.setName("weir-" + name);
        thread = started;
        started.start();
    }

    private void run() {
        while (!stopped) {
            if (step() == 0) {
                long toRetry = nanosToRetry();
                signal.await(toRetry > 0 ? Math.min(toRetry, LAST_RETRY_NANOS) : idleNanos);
            } else {
                task.rest(this::pause);
            }
        }
        try {
            task.leave();
        } catch (StorageException e) {
            // This was best effort, and nothing is left to retry it.
        }
    }

    /** It does not wait on the signal, which must stay raised and wake no one. */
    private void pause(long nanos) {
        if (nanos > 0) {
            discardPermit();
            if (!stopped) {
                LockSupport.parkNanos(this, nanos);
            }
        }
    }

    /** One that an earlier signal has left would end a pause at once. */
    private static void discardPermit() {
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
    }

    private long nanosToRetry() {
        return failure == null ? 0 : retryAtNanos - time.monotonicNanos();
    }

    Optional<String> problem() {
        Throwable last = failure;
        if (last != null) {
            return Optional.of(name + (last instanceof Error ? " died: " : " fails: ") + FailureLog.describe(last));
        }
        Thread busy = stepping;
        if (busy != null
                && TimeUnit.NANOSECONDS.toSeconds(time.monotonicNanos() - steppingSinceNanos) >= STALL_SECONDS) {
            return Optional.of(HostCode.runningOn(busy)
                    .map(code -> name + " has waited for over " + STALL_SECONDS + " s on " + code)
                    .orElse(name + " has waited on " + task.waitingOn() + " for over " + STALL_SECONDS + " s"));
        }
        return Optional.empty();
    }

    /** Waits for a step that has just begun, whose commit must not be answered as abandoned. */
    synchronized void abandon(Receipt.Busy.Cause why) {
        task.abandon(why);
    }

    void wake() {
        signal.raise();
    }

    /** Lets the step under way finish, and starts no other. */
    void stop() {
        stopped = true;
        signal.raise();
        LockSupport.unpark(thread);
    }

    /** Waits for the thread to end, interrupts it if the deadline passes, and answers whatever still waits. */
    void awaitStop(long deadlineNanos) {
        Thread running = thread;
        if (running != null) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(running, deadlineNanos - time.monotonicNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            running.interrupt();
        }
        task.abandon(Receipt.Busy.Cause.NOT_RECEIVING);
    }
}
