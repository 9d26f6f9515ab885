package dev.weir.domain.feed;

import dev.weir.domain.failure.StorageException;
import java.util.Map;

/**
 * The port that holds the events which hosts have appended {@linkplain Transactions#enqueue in their own transactions},
 * until they are given positions in their feeds. It shares its store with feed publication.
 *
 * <p><b>Atomicity.</b> Events leave the queue in the transaction that appends them to their feed. Only committed events
 * are seen, in whatever order their transactions commit. Where one was enqueued before another, in the same transaction
 * or in one that had committed by then, it is published first.
 *
 * <p><b>Durability.</b> A call that returned is flushed.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block, but never on a host's open
 * transaction, unless the engine has only one writer.
 *
 * <p><b>Failures.</b> After a {@link StorageException} some events may have been published. None is lost.
 */
public interface OutboxQueue {

    /**
     * Moves a bounded number of the oldest events to their feeds, leaving out duplicates as {@link
     * FeedPublication#append} does. Events whose feed is missing, or is now of the other kind, stay and block no others.
     *
     * @return for each feed that had events, how many this call moved: none if another call was faster
     */
    Map<FeedName, Integer> publish(long nowMs);

    /** Counts the committed events that are still queued. */
    OutboxStatus status(long nowMs);
}
