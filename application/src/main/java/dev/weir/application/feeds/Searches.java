package dev.weir.application.feeds;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.time.TimeSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how far confined queries have searched without finding an entry, so that the same query does not pass over
 * the same entries of other devices again. A feed never gains an entry behind its end, so what is remembered stays true.
 * It is thread-safe.
 */
public final class Searches {
    /** How long one read may keep storage busy without a result. */
    static final long MAX_READ_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final int MAX_QUERIES = 4096;
    // A shorter search is cheap to repeat, and would crowd out the long ones.
    private static final int MIN_POSITIONS = 1000;
    // No device's entry has a longer subject and type.
    private static final int MAX_FILTER_CHARS = 2 * DeviceId.MAX_BYTES;

    private final TimeSource time;
    // The least recently used is first.
    private final Map<FeedQuery, Cursor> reached = new LinkedHashMap<>(16, 0.75f, true);

    public Searches(TimeSource time) {
        this.time = time;
    }

    long nowNanos() {
        return time.monotonicNanos();
    }

    /** Returns the query from where its last search ended, or as it is. */
    FeedQuery resume(FeedQuery asked) {
        if (!isRemembered(asked)) {
            return asked;
        }
        synchronized (this) {
            Cursor cursor = reached.get(asked);
            return cursor == null ? asked : asked.from(cursor);
        }
    }

    /**
     * Notes that the query has no entry up to the cursor.
     *
     * @return whether {@link #resume} will go on from there
     */
    boolean foundNothing(FeedQuery asked, Cursor upTo) {
        Cursor after = asked.after();
        if (!isRemembered(asked) || upTo.position() - (after == null ? 0 : after.position()) < MIN_POSITIONS) {
            return false;
        }
        synchronized (this) {
            reached.put(asked, upTo);
            if (reached.size() > MAX_QUERIES) {
                reached.remove(reached.keySet().iterator().next());
            }
        }
        return true;
    }

    synchronized void forget(FeedQuery asked) {
        reached.remove(asked);
    }

    private static boolean isRemembered(FeedQuery query) {
        Filter filter = query.filter();
        return filter.isConfined()
                && !query.fromEnd()
                && length(filter.subject()) + length(filter.type()) <= MAX_FILTER_CHARS;
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}
