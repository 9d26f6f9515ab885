package dev.weir.application;

import static java.util.Objects.requireNonNull;

import dev.weir.application.feeds.FeedAppender;
import dev.weir.application.feeds.OutboxRelay;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.feed.UnknownFeedException;
import java.util.List;

/**
 * Appends to feeds inside the host's own transactions. The events appear in the feed once if the transaction commits,
 * and never if it rolls back. It is thread-safe.
 *
 * @param <T> what stands for a transaction, such as a JDBC connection
 */
public final class Outbox<T> {

    private final Transactions<T> transactions;
    private final FeedAppender appender;
    private final OutboxRelay relay;

    Outbox(Transactions<T> transactions, FeedAppender appender, OutboxRelay relay) {
        this.transactions = requireNonNull(transactions, "transactions");
        this.appender = appender;
        this.relay = relay;
    }

    /** Does what {@link #append(Object, FeedName, List)} does, for one event. */
    public void append(T transaction, FeedName feed, Event event) {
        append(transaction, feed, List.of(event));
    }

    /**
     * Writes one row in the transaction, which it never ends. After the commit the events get their positions, and
     * duplicates are left out, as by {@link Feeds#append}. A refusal writes nothing, and leaves the transaction usable.
     *
     * @throws UnknownFeedException if there is no such feed
     * @throws ConflictException for a built-in feed
     * @throws IllegalArgumentException if the feed does not take one of the events, or they are too large
     * @throws StorageException if the database fails; roll back then
     */
    public void append(T transaction, FeedName feed, List<Event> events) {
        appender.enqueue(transactions, requireNonNull(transaction, "transaction"), feed, List.copyOf(events));
    }

    /**
     * Tells Weir that a transaction with appends has committed, so that it publishes them now, and not within the
     * {@linkplain WeirBuilder#feedPollInterval poll interval}. It is optional, and neither blocks nor throws.
     */
    public void committed() {
        relay.wake();
    }
}
