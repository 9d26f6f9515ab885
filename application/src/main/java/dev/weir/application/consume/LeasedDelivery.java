package dev.weir.application.consume;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Page;
import dev.weir.domain.time.TimeSource;
import java.util.concurrent.TimeUnit;

/** At least once: handles a batch, then saves the cursor. A lease keeps other instances from doing the same work. */
public final class LeasedDelivery implements Delivery {

    private static final long TERM_MS = 10_000;
    private static final long RENEWAL_MS = TERM_MS / 4;

    private final String name;
    private final ConsumerCursors cursors;
    private final TimeSource time;
    private final long holder;
    private final Handler handler;
    private volatile boolean handling;
    private boolean held;
    private long askAtNanos;

    public LeasedDelivery(String name, ConsumerCursors cursors, TimeSource time, long holder, Handler handler) {
        this.name = name;
        this.cursors = cursors;
        this.time = time;
        this.holder = holder;
        this.handler = handler;
        this.askAtNanos = time.monotonicNanos();
    }

    @Override
    public synchronized boolean takeTurn() {
        long nowNanos = time.monotonicNanos();
        if (nowNanos - askAtNanos >= 0) {
            long nowMs = time.wallMs();
            held = cursors.lease(name, holder, nowMs, nowMs + TERM_MS);
            askAtNanos = nowNanos + TimeUnit.MILLISECONDS.toNanos(RENEWAL_MS);
        }
        return held;
    }

    @Override
    public void deliver(Cursor from, Page batch) {
        handling = true;
        try {
            HandlerException.wrapping(() -> handler.handle(batch));
        } finally {
            handling = false;
        }
        cursors.advance(name, from, batch.next());
    }

    /** Keeps the lease through a slow batch. Another thread calls it. */
    public void renewWhileHandling() {
        if (handling) {
            takeTurn();
        }
    }

    @Override
    public boolean holdsLocks() {
        return false;
    }

    @Override
    public synchronized void leave() {
        if (held) {
            long nowMs = time.wallMs();
            cursors.lease(name, holder, nowMs, nowMs);
        }
    }

    /** The host's code. */
    public interface Handler {
        void handle(Page batch) throws Exception;
    }
}
