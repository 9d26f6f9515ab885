package dev.weir.adapters.spring;

import dev.weir.application.Outbox;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.util.List;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Appends to feeds in the current Spring transaction. The events appear in the feed once if it commits, and never if it rolls
 * back. It is thread-safe.
 */
public final class WeirOutbox {

    private static final System.Logger LOG = System.getLogger(WeirOutbox.class.getName());

    private final Outbox<Connection> outbox;
    private final HostDatabase database;
    private final List<PlatformTransactionManager> managers;

    WeirOutbox(Outbox<Connection> outbox, HostDatabase database, List<PlatformTransactionManager> managers) {
        this.outbox = outbox;
        this.database = database;
        this.managers = managers;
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
                .filter(connection -> managers.stream().anyMatch(HostDatabase::hasTransaction))
                .orElseThrow(() -> new IllegalTransactionStateException(
                        "the outbox needs an open transaction on Weir's DataSource: call it from a @Transactional"
                                + " method, or append without one through weir.feeds().append"));
        outbox.append(transaction, feed, events);
        TransactionSynchronizationManager.registerSynchronization(new AfterAppend(feed));
    }

    /** Wakes Weir after the commit. Spring does not tell that a commit is over until too late, so this can only report it. */
    private final class AfterAppend implements TransactionSynchronization {
        private final FeedName feed;
        private boolean beforeTheCommit;

        AfterAppend(FeedName feed) {
            this.feed = feed;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            beforeTheCommit = true;
            outbox.committed();
        }

        @Override
        public void afterCompletion(int status) {
            if (status == STATUS_COMMITTED && !beforeTheCommit) {
                LOG.log(
                        Level.ERROR,
                        "an append to " + feed
                                + " came after its transaction's commit, and may never be published; append before the commit, or in a new transaction");
            }
        }
    }
}
