package dev.weir.application.housekeep;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.EntryStamp;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Housekeeping;
import dev.weir.domain.feed.Retention;
import dev.weir.domain.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the entries that have outlived a retention. They are always a feed's leading ones, so that a cursor can be
 * validated against one position. It is thread-safe.
 *
 * <p>An entry that was stamped while the clock was wrong has no known age. It expires with the next entry that has one,
 * and so blocks no other.
 */
final class Expiry {
    private static final int SEARCH_STEP = 10_000;

    private final Storage storage;
    private final Housekeeping housekeeping;
    // Saves searching the same misdated entries in each round.
    private final Map<FeedName, MisdatedRun> runs = new ConcurrentHashMap<>();

    Expiry(Storage storage) {
        this.storage = storage;
        this.housekeeping = storage.housekeeping();
    }

    /** Returns the position of the last entry to expire, among up to {@code limit} entries that follow {@code after}.
     * An entry that a named consumer still needs is kept for up to twice the retention. */
    OptionalLong lastDue(FeedName name, long after, int limit, Duration retention, long nowMs) {
        OptionalLong due = lastOutlived(name, after, limit, retention, nowMs);
        long consumed = due.isEmpty() ? Long.MAX_VALUE : consumedTo(name);
        if (due.orElse(0) <= consumed) {
            return due;
        }
        OptionalLong overdue = lastOutlived(name, after, limit, retention.multipliedBy(2), nowMs);
        if (overdue.isPresent()) {
            return overdue;
        }
        boolean anyConsumed =
                housekeeping.stamps(name, after, 1).stream().anyMatch(oldest -> oldest.position() <= consumed);
        return anyConsumed ? OptionalLong.of(consumed) : OptionalLong.empty();
    }

    /** Returns the position of the feed's slowest consumer, of those that can still go on. */
    private long consumedTo(FeedName name) {
        List<Cursor> cursors = storage.consumers().map(ConsumerCursors::list).orElse(List.of()).stream()
                .filter(consumer -> consumer.feed().equals(name))
                .map(ConsumerState::cursor)
                .toList();
        if (cursors.isEmpty()) {
            return Long.MAX_VALUE;
        }
        Feed feed = storage.feeds().describe(name);
        return cursors.stream()
                .filter(cursor -> cursor.epoch() == feed.epoch() && cursor.position() >= feed.expiredTo())
                .mapToLong(Cursor::position)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private OptionalLong lastOutlived(FeedName name, long after, int limit, Duration retention, long nowMs) {
        // Usually nothing is due, and the oldest entry alone shows that.
        Optional<EntryStamp> dated = housekeeping.stamps(name, after, 1).stream()
                .findFirst()
                .flatMap(oldest -> Retention.isMisdated(oldest.appendedAtMs(), nowMs)
                        ? nextDated(name, oldest, nowMs)
                        : Optional.of(oldest))
                .filter(stamp -> Retention.hasOutlived(stamp, retention, nowMs));
        if (dated.isEmpty()) {
            return OptionalLong.empty();
        }
        return housekeeping.stamps(name, after, limit).stream()
                .takeWhile(stamp ->
                        stamp.position() <= dated.get().position() || Retention.hasOutlived(stamp, retention, nowMs))
                .mapToLong(EntryStamp::position)
                .max();
    }

    private Optional<EntryStamp> nextDated(FeedName name, EntryStamp oldest, long nowMs) {
        MisdatedRun run = runs.get(name);
        if (run == null || !run.holds(oldest.position()) || run.earliestMs <= nowMs) {
            run = new MisdatedRun(oldest.position(), 0, Long.MAX_VALUE).with(oldest, nowMs);
        }
        List<EntryStamp> stamps;
        int limit = 1;
        do {
            runs.put(name, run);
            stamps = housekeeping.stamps(name, run.last, limit);
            for (EntryStamp stamp : stamps) {
                if (!Retention.isMisdated(stamp.appendedAtMs(), nowMs)) {
                    runs.put(name, run);
                    return Optional.of(stamp);
                }
                run = run.with(stamp, nowMs);
            }
            limit = SEARCH_STEP;
        } while (!stamps.isEmpty());
        return Optional.empty();
    }

    /** Misdated entries from one position to another. Those in the future have times of {@code earliestMs} or later. */
    private record MisdatedRun(long first, long last, long earliestMs) {
        MisdatedRun with(EntryStamp stamp, long nowMs) {
            long timeMs = stamp.appendedAtMs();
            return new MisdatedRun(first, stamp.position(), timeMs > nowMs ? Math.min(earliestMs, timeMs) : earliestMs);
        }

        boolean holds(long position) {
            return first <= position && position <= last;
        }
    }
}
