package dev.weir.domain.feed;

import java.time.Duration;
import java.util.Set;

/**
 * The events that hosts have committed, and that are not in their feeds yet.
 *
 * @param backlogAge how long the oldest has waited
 * @param missingFeeds the feeds that events wait for, and that the store does not have with the kind that they had
 */
public record OutboxStatus(long backlog, Duration backlogAge, Set<FeedName> missingFeeds) {

    public static final OutboxStatus EMPTY = new OutboxStatus(0, Duration.ZERO, Set.of());

    public OutboxStatus {
        backlogAge = backlogAge.isNegative() ? Duration.ZERO : backlogAge;
        missingFeeds = Set.copyOf(missingFeeds);
    }
}
