package dev.weir.domain.feed;

import dev.weir.domain.failure.StorageException;
import java.util.List;
import java.util.Optional;

/**
 * The port that keeps the place of each named consumer. It shares its store with feed publication, so that a backup has
 * both from the same moment.
 *
 * <p><b>Atomicity.</b> Each write is atomic, together with the condition that it names.
 *
 * <p><b>Durability.</b> A write that returned is flushed.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block.
 *
 * <p><b>Failures.</b> After a {@link StorageException} a write may have been committed.
 */
public interface ConsumerCursors {

    /** A lease that ends later than this from now was written by a wrong clock, and counts as lapsed. */
    long MAX_LEASE_MS = 60_000;

    /** Returns the consumers in the order of their names. */
    List<ConsumerState> list();

    Optional<ConsumerState> find(String name);

    /** Adds a consumer, unless one has the name. */
    void create(String name, FeedName feed, Cursor start);

    /** Moves the consumer if it is at {@code from}, and tells whether it did. That ends its run of failures. */
    boolean advance(String name, Cursor from, Cursor to);

    /** Counts a failure and keeps it as the last, if the consumer is at the cursor. */
    void fail(String name, Cursor at, ConsumerFailure failure);

    /** Gives the holder the consumer's lease until that time, unless another holds it now; tells whether it did. */
    boolean lease(String name, long holder, long nowMs, long untilMs);

    /** Tells whether there was such a consumer. */
    boolean remove(String name);
}
