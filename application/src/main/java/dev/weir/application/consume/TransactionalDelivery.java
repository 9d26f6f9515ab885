package dev.weir.application.consume;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Transactions;

/** Exactly once: the handler's writes commit with the cursor. Instances need no lease, as only one can move it. */
public record TransactionalDelivery<T>(String name, Transactions<T> transactions, Handler<T> handler)
        implements Delivery {

    @Override
    public boolean takeTurn() {
        return true;
    }

    @Override
    public void deliver(Cursor from, Page batch) {
        transactions.advance(
                name,
                from,
                batch.next(),
                transaction -> HandlerException.wrapping(() -> handler.handle(transaction, batch)));
    }

    @Override
    public boolean holdsLocks() {
        return true;
    }

    @Override
    public void leave() {}

    /** The host's code. */
    public interface Handler<T> {
        void handle(T transaction, Page batch) throws Exception;
    }
}
