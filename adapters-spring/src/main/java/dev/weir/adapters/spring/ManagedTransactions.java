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
import java.util.function.Supplier;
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
        TransactionStatus transaction = asStorage(() -> manager.getTransaction(TransactionDefinition.withDefaults()));
        boolean moved;
        try {
            Connection connection = database.currentTransaction()
                    .orElseThrow(() -> new StorageException(
                            manager.getClass().getName() + " does not expose its transaction's JDBC connection"));
            moved = advance(connection, consumer, from, to, () -> work.accept(connection));
        } catch (RuntimeException | Error e) {
            rollBack(transaction, e);
            throw e;
        }
        // JPA writes at the commit, so a failure there may be one entry's.
        return asStorage(() -> {
            if (!moved) {
                transaction.setRollbackOnly();
            }
            manager.commit(transaction);
            return moved;
        });
    }

    /** A rollback fails on a dead connection, which must not hide why it was needed. */
    private void rollBack(TransactionStatus transaction, Throwable why) {
        try {
            manager.rollback(transaction);
        } catch (RuntimeException e) {
            why.addSuppressed(e);
        }
    }

    /** A StorageException has Weir record the failure, and look for an entry that causes it. */
    private static <T> T asStorage(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw new StorageException("the transaction did not commit: " + e.getMessage(), e);
        }
    }
}
