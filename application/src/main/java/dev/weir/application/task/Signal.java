package dev.weir.application.task;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Tells one waiting thread that there is work. A signal raised while no one waits is kept for the next wait. */
public final class Signal {

    private final Runnable listener;
    private volatile boolean raised;
    private volatile @Nullable Thread waiter;

    public Signal() {
        this(() -> {});
    }

    /** Also tells the listener of each raise. */
    public Signal(Runnable listener) {
        this.listener = listener;
    }

    public void raise() {
        listener.run();
        if (!raised) {
            raised = true;
            LockSupport.unpark(waiter);
        }
    }

    /** May return early, so the caller looks for work either way. */
    void await(long nanos) {
        waiter = Thread.currentThread();
        if (!raised) {
            LockSupport.parkNanos(this, nanos);
        }
        waiter = null;
        raised = false;
    }
}
