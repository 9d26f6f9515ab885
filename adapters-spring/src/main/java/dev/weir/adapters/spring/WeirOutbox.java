package dev.weir.adapters.spring;

import dev.weir.application.Outbox;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import java.sql.Connection;
import java.util.List;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Appends to feeds in the current Spring transaction. The events appear in the feed once if it commits, and never if it rolls
 * back. It is thread-safe.
 */
public final class WeirOutbox {

    private final Outbox<Connection> outbox;
    private final HostDatabase database;
    private final TransactionSynchronization publishAfterCommit;

    WeirOutbox(Outbox<Connection> outbox, HostDatabase database) {
        this.outbox = outbox;
        this.database = database;
        this.publishAfterCommit = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                outbox.committed();
            }
        };
    }

    /** Does what {@link #append(FeedName, List)} does, for one event. */
    public void append(FeedName feed, Event event) {
        append(feed, List.of(event));
    }

    /**
     * Does what {@link Outbox#append(Object, FeedName, List)} does, on the connection of the current transaction.
     *
     * @throws IllegalTransactionStateException if this thread has no open transaction on Weir's database
     */
    public void append(FeedName feed, List<Event> events) {
        Connection transaction = database.currentTransaction()
                .orElseThrow(() -> new IllegalTransactionStateException(
                        "the outbox needs an open transaction on Weir's DataSource: call it from a @Transactional"
                                + " method, or append without one through weir.feeds().append"));
        outbox.append(transaction, feed, events);
        TransactionSynchronizationManager.registerSynchronization(publishAfterCommit);
    }
}
