package dev.weir.support.servlet;

import jakarta.servlet.AsyncContext;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The right to use a container's request and response. The container can take them back on any thread, and then reuses
 * them for another client, so each use holds a lock for which it has to wait.
 */
final class Lease {
    // A use never blocks. One that takes this long is waiting for a lock that the revoking thread holds.
    private static final long LONGEST_USE_MS = 1000;

    private final ReentrantLock lock = new ReentrantLock();
    private final AsyncContext async;
    private volatile boolean over;

    Lease(AsyncContext async) {
        this.async = async;
    }

    /** Returns what the work does, or throws if the exchange is over. */
    <T> T use(Io<T> work) throws IOException {
        lock.lock();
        try {
            if (over) {
                throw new IOException("the exchange is over");
            }
            return work.run();
        } catch (IllegalStateException failedMeanwhile) {
            throw new IOException(failedMeanwhile);
        } finally {
            lock.unlock();
        }
    }

    boolean isOver() {
        return over;
    }

    /** Hands request and response back, unless that has happened. */
    void complete() {
        if (revoke()) {
            try {
                async.complete();
            } catch (IllegalStateException alreadyFailed) {
                // The container completes a request that has failed.
            }
        }
    }

    /** Allows no more use, waits for one that is under way, and returns whether this call ended the lease. */
    boolean revoke() {
        boolean locked = false;
        try {
            locked = lock.tryLock(LONGEST_USE_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        boolean first = !over;
        over = true;
        if (locked) {
            lock.unlock();
        }
        return first;
    }

    interface Io<T> {
        T run() throws IOException;
    }
}
