package dev.weir.domain.feed;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.page.PageLimit;

/**
 * The port that holds feeds. It shares its store with deduplication, whose readings are the feed {@link
 * FeedName#READINGS}.
 *
 * <p><b>Atomicity.</b> Positions become visible in their order: once a reader has seen one, no entry below it can
 * appear. A page and its {@link Feed} are of one moment.
 *
 * <p><b>Durability.</b> Readers see only what is committed, and a position is never given out twice in one epoch.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block.
 *
 * <p><b>Failures.</b> {@link StorageException}, never a short answer; {@link UnknownFeedException} for a wrong name.
 */
public interface FeedPublication {

    Feed describe(FeedName name);

    /**
     * Returns matching entries past the position, in order. To keep the call short it may stop before the end with few
     * entries or none; {@link Page#scannedTo} tells how far it came, which is always some way.
     */
    Page scan(FeedName name, long afterPosition, Filter filter, PageLimit limit);
}
