package dev.weir.domain.feed;

import org.jspecify.annotations.Nullable;

/**
 * What is stored of a named consumer.
 *
 * @param cursor it has handled all up to here
 * @param failures how many attempts have failed since the cursor last moved
 * @param lastFailure stays after the consumer has recovered
 */
public record ConsumerState(
        String name,
        FeedName feed,
        Cursor cursor,
        int failures,
        @Nullable ConsumerFailure lastFailure) {}
