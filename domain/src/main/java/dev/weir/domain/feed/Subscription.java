package dev.weir.domain.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.internal.Text;
import dev.weir.domain.reading.PageLimit;
import java.util.regex.Pattern;

/**
 * What a named consumer reads.
 *
 * @param name under which its cursor is kept: 1 to 64 lower-case letters, digits, hyphens and underscores
 * @param batchSize from 1 to 1,000 entries; a batch also has at most 1 MiB of payload, or one entry
 * @param fromEnd whether it begins at the feed's end, and not at its start, the first time that it ever runs
 */
public record Subscription(String name, FeedName feed, Filter filter, int batchSize, boolean fromEnd) {

    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,64}");

    public Subscription {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(Text.quote(name)
                    + " is not a consumer's name: use 1 to 64 lower-case letters, digits, hyphens and underscores");
        }
        requireNonNull(feed, "feed");
        requireNonNull(filter, "filter");
        PageLimit.of(batchSize);
    }

    /** Asks for all that the feed holds, in batches of up to 1,000 entries. */
    public static Subscription of(String name, FeedName feed) {
        return new Subscription(name, feed, Filter.ALL, PageLimit.MAX_ITEMS, false);
    }

    public Subscription matching(Filter newFilter) {
        return new Subscription(name, feed, newFilter, batchSize, fromEnd);
    }

    public Subscription atMost(int entries) {
        return new Subscription(name, feed, filter, entries, fromEnd);
    }

    public Subscription startingAtEnd() {
        return new Subscription(name, feed, filter, batchSize, true);
    }
}
