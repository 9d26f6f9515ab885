package dev.weir.adapters.spring;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Transactions;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;

/** Has the application's transaction manager begin and end a consumer's transaction, so that all which Spring manages joins it. */
record ManagedTransactions(Transactions<Connection> store, HostDatabase database, PlatformTransactionManager manager)
        implements Transactions<Connection> {

    @Override
    public Optional<FeedKind> kindOf(Connection transaction, FeedName name) {
        return store.kindOf(transaction, name);
    }

    @Override
    public void enqueue(Connection transaction, FeedName name, FeedKind kind, List<Event> events, long nowMs) {
        store.enqueue(transaction, name, kind, events, nowMs);
    }

    @Override
    public boolean advance(Connection transaction, String consumer, Cursor from, Cursor to, Runnable work) {
        return store.advance(transaction, consumer, from, to, work);
    }

    @Override
    public boolean advance(String consumer, Cursor from, Cursor to, Consumer<Connection> work) {
        TransactionStatus transaction = manager.getTransaction(TransactionDefinition.withDefaults());
        boolean moved = false;
        try {
            Connection connection = database.currentTransaction()
                    .orElseThrow(() -> new StorageException(
                            manager.getClass().getName() + " does not expose its transaction's JDBC connection"));
            moved = advance(connection, consumer, from, to, () -> work.accept(connection));
            return moved;
        } finally {
            if (moved) {
                commit(transaction);
            } else {
                manager.rollback(transaction);
            }
        }
    }

    /** JPA writes at the commit, so a failure here may be one entry's. A StorageException has Weir look for that entry. */
    private void commit(TransactionStatus transaction) {
        try {
            manager.commit(transaction);
        } catch (RuntimeException e) {
            throw new StorageException("the transaction did not commit: " + e.getMessage(), e);
        }
    }
}
