package dev.weir.application.consume;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Page;

/** A way to hand a batch to a consumer's handler and save its cursor. The consumer's one thread calls it. */
public interface Delivery {

    /** Tells whether this instance may deliver now. */
    boolean takeTurn();

    /**
     * Runs the handler, and moves the cursor to the batch's end unless it is no longer at {@code from}.
     *
     * @throws HandlerException with whatever the handler threw
     */
    void deliver(Cursor from, Page batch);

    /** Tells whether the handler runs inside a transaction, so that others may be waiting for its locks. */
    boolean holdsLocks();

    /** Lets another instance take its turn at once. */
    void leave();
}
