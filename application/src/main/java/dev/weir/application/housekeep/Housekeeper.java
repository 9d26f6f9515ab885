package dev.weir.application.housekeep;

import dev.weir.application.task.FencedTask;
import dev.weir.domain.feed.Compaction;
import dev.weir.domain.feed.EntryStamp;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Retention;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies compaction and retention, and maintains the store's indexes, a short step at a time. The feeds take turns, so none waits for a large one. */
public final class Housekeeper implements FencedTask {
    private static final int STEP_ENTRIES = 1000;
    // Readings that only leave the feed are not written to, so many more make one step.
    private static final int STEP_WINDOW_READINGS = 20_000;
    private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Storage storage;
    private final TimeSource time;
    private final @Nullable Duration readingRetention;
    private final Duration compactionDelay;
    private final Expiry feedExpiry;
    private final Expiry readingExpiry;
    private final Queue<Feed> round = new ArrayDeque<>();
    private long nextRoundNanos;
    private boolean maintenanceDue;

    public Housekeeper(
            Storage storage, TimeSource time, @Nullable Duration readingRetention, Duration compactionDelay) {
        this.storage = storage;
        this.time = time;
        this.readingRetention = readingRetention;
        this.compactionDelay = compactionDelay;
        this.feedExpiry = new Expiry(storage);
        this.readingExpiry = new Expiry(storage);
        this.nextRoundNanos = time.monotonicNanos();
    }

    @Override
    public synchronized int step(Fence fence) {
        long nowNanos = time.monotonicNanos();
        if (nowNanos - nextRoundNanos >= 0) {
            Set<FeedName> queued = round.stream().map(Feed::name).collect(Collectors.toSet());
            storage.feeds().list().stream()
                    .filter(feed -> !queued.contains(feed.name()))
                    .forEach(round::add);
            nextRoundNanos = nowNanos + ROUND_NANOS;
            maintenanceDue = true;
        }
        boolean maintained = maintainIndexes(fence);
        // Dequeued first, so that a feed whose step keeps failing does not stop the others.
        for (Feed feed = round.poll(); feed != null; feed = round.poll()) {
            if (tidy(feed, fence)) {
                round.add(storage.feeds().describe(feed.name()));
                return 1;
            }
        }
        return maintained ? 1 : 0;
    }

    /** After a failure it waits for the next round, so that the feeds get their turns. */
    private boolean maintainIndexes(Fence fence) {
        if (maintenanceDue) {
            maintenanceDue = false;
            maintenanceDue = storage.history().maintain(fence);
        }
        return maintenanceDue;
    }

    /** Does all that is due, on the caller's thread. */
    public synchronized void drain() {
        nextRoundNanos = time.monotonicNanos();
        int work;
        do {
            work = step(Fence.NONE);
        } while (work > 0);
    }

    /** Deals with all that the feed holds now, without waiting for entries to be old enough to compact. */
    public void tidyNow(FeedName name) {
        Feed feed = storage.feeds().describe(name);
        long lastPosition = feed.lastPosition();
        long nowMs = time.wallMs();
        while (expire(feed, nowMs, Fence.NONE)
                || compact(feed, stamp -> stamp.position() <= lastPosition, Fence.NONE)) {
            feed = storage.feeds().describe(name);
        }
    }

    private boolean tidy(Feed feed, Fence fence) {
        long nowMs = time.wallMs();
        long dueMs = nowMs - compactionDelay.toMillis();
        // No job may wait for another to finish, since on a busy feed it never would.
        boolean expired = expire(feed, nowMs, fence);
        boolean compacted = compact(
                feed,
                stamp -> stamp.appendedAtMs() <= dueMs || Retention.isMisdated(stamp.appendedAtMs(), nowMs),
                fence);
        boolean removed =
                feed.name().equals(FeedName.READINGS) ? deleteReadings(nowMs, fence) : forgetEvents(feed, nowMs, fence);
        return expired || compacted || removed;
    }

    private boolean compact(Feed feed, Predicate<EntryStamp> due, Fence fence) {
        if (feed.kind() != FeedKind.STATE || feed.name().isBuiltIn() || feed.compactedTo() == feed.lastPosition()) {
            return false;
        }
        List<EntryStamp> uncompacted = storage.housekeeping().stamps(feed.name(), feed.compactedTo(), STEP_ENTRIES);
        Optional<Compaction> compaction = Compaction.of(uncompacted, due);
        compaction.ifPresent(step -> storage.housekeeping().compact(feed.name(), step, fence));
        return compaction.isPresent();
    }

    private boolean expire(Feed feed, long nowMs, Fence fence) {
        Duration retention = feed.retention();
        if (retention == null || feed.expiredTo() == feed.lastPosition()) {
            return false;
        }
        int limit = feed.name().isBuiltIn() ? STEP_WINDOW_READINGS : STEP_ENTRIES;
        OptionalLong position = feedExpiry.lastDue(feed.name(), feed.expiredTo(), limit, retention, nowMs);
        position.ifPresent(last -> storage.housekeeping().expire(feed.name(), last, fence));
        return position.isPresent();
    }

    private boolean deleteReadings(long nowMs, Fence fence) {
        Duration retention = readingRetention;
        if (retention == null) {
            return false;
        }
        // A device's last reading must reach the latest feed before it is deleted.
        long considered = storage.latest().cursor();
        OptionalLong position = readingExpiry.lastDue(FeedName.READINGS, 0, STEP_ENTRIES, retention, nowMs);
        if (position.isEmpty() || position.getAsLong() > considered) {
            return false;
        }
        storage.housekeeping().deleteReadings(position.getAsLong(), fence);
        return true;
    }

    private boolean forgetEvents(Feed feed, long nowMs, Fence fence) {
        long beforeMs = nowMs - Retention.memoryOf(feed).toMillis();
        return !feed.name().isBuiltIn()
                && storage.housekeeping().forgetEvents(feed.name(), beforeMs, STEP_ENTRIES, fence) > 0;
    }
}
