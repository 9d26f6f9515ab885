package dev.weir.domain.feed;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a named consumer is doing. It is the same on each node of a store.
 *
 * @param cursor it has handled all up to here
 * @param lag how many positions the feed's end is past the cursor; filtered and compacted entries count too
 * @param lagAge how long ago the first entry past the cursor was appended
 * @param failures how many attempts have failed since the cursor last moved
 * @param lastFailure stays after the consumer has recovered
 */
public record ConsumerStatus(
        String name,
        FeedName feed,
        Cursor cursor,
        long lag,
        Duration lagAge,
        int failures,
        @Nullable ConsumerFailure lastFailure) {}
