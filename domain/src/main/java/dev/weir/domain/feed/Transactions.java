package dev.weir.domain.feed;

import dev.weir.domain.failure.StorageException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The port through which a host's writes commit together with Weir's. It shares its store with feed publication.
 *
 * <p><b>Atomicity.</b> A method that is given a transaction uses no other, never ends it, and changes none of its
 * settings. It locks no feed, so hosts' transactions do not queue behind each other.
 *
 * <p><b>Durability.</b> That of the transaction.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block.
 *
 * <p><b>Failures.</b> {@link StorageException}. An {@link IllegalArgumentException} leaves the transaction usable.
 *
 * @param <T> what stands for a transaction, such as a JDBC connection
 */
public interface Transactions<T> {

    /** The most that the events of one {@link #enqueue} may take. A store may count them as it encodes them. */
    int MAX_ENQUEUED_BYTES = 6 * 1024 * 1024;

    /** Returns the feed's kind, if the transaction sees such a feed. */
    Optional<FeedKind> kindOf(T transaction, FeedName name);

    /**
     * Adds the events to the {@link OutboxQueue}, all or none. The core has checked them against the feed's kind.
     *
     * @throws IllegalArgumentException if the store cannot take so much at once
     */
    void enqueue(T transaction, FeedName name, FeedKind kind, List<Event> events, long nowMs);

    /**
     * Does what {@link ConsumerCursors#advance} does, in one new transaction with the work. Of several calls from the
     * same cursor, only one runs its work to a commit. The work cannot end the transaction. If it throws, all is rolled
     * back, and its exception passes through.
     *
     * @return false, without running the work, unless the consumer is at {@code from}
     */
    boolean advance(String consumer, Cursor from, Cursor to, Consumer<T> work);

    /**
     * Does what {@link #advance(String, Cursor, Cursor, Consumer)} does, in a transaction that the host has begun and will
     * end, as a framework's transaction manager must. If this throws, the host rolls back.
     */
    boolean advance(T transaction, String consumer, Cursor from, Cursor to, Runnable work);
}
