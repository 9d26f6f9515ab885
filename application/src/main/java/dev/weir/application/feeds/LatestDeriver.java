package dev.weir.application.feeds;

import dev.weir.application.monitor.Meters;
import dev.weir.application.task.FencedTask;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.LatestCandidate;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Derives the latest feed in rounds: find each device's newest reading since the last round, publish those, and pause.
 * The pause grows with the round's cost. So a quiet fleet's readings show at once, and under load each round covers
 * more readings for the same writes, which leaves the store free for ingestion. A longer pause saves only writes, never
 * reads, so it exceeds {@link #BRIEF_REST_NANOS} only where so many devices send that the writes are slow.
 */
public final class LatestDeriver implements FencedTask {
    private static final int READ_STEP = 10_000;
    private static final int LEAST_PUBLISHED = 20;
    private static final int MOST_PUBLISHED = 4_000;
    private static final int READINGS_PER_PUBLISHED = 20;
    private static final int ROUND_DEVICES = 110_000;
    private static final int ROUND_READINGS = 5_000_000;
    private static final int REST_PER_WORK = 9;
    private static final int REST_PER_WRITING = 2;
    private static final long BRIEF_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long MAX_REST_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Storage storage;
    private final TimeSource time;
    private final Meters meters;
    private final Runnable onPublished;
    private @Nullable Round round;
    // Unlike a Pause, this also holds where the host steps the task.
    private long restUntilNanos;

    public LatestDeriver(Storage storage, TimeSource time, Meters meters, Runnable onPublished) {
        this.meters = meters;
        this.storage = storage;
        this.time = time;
        this.onPublished = onPublished;
        this.restUntilNanos = time.monotonicNanos();
    }

    @Override
    public synchronized int step(Fence fence) {
        long startNanos = time.monotonicNanos();
        Round current = round;
        if (current == null) {
            if (startNanos - restUntilNanos < 0) {
                return 0;
            }
            current = new Round();
        }
        round = null;
        boolean writing = current.winners != null;
        boolean more = current.step(fence);
        long tookNanos = time.monotonicNanos() - startNanos;
        current.workNanos += tookNanos;
        current.writingNanos += writing ? tookNanos : 0;
        if (more) {
            round = current;
        } else if (current.readings > 0) {
            restUntilNanos = time.monotonicNanos() + current.restNanos();
        }
        return current.position > current.startPosition ? 1 : 0;
    }

    /** Considers all readings that are stored now, on the caller's thread and without pausing. */
    public synchronized void drain() {
        round = null;
        Round current;
        do {
            current = new Round();
            boolean more = true;
            while (more) {
                more = current.step(Fence.NONE);
            }
        } while (current.isFull());
    }

    /** A round that fails or is lost is repeated from the saved cursor. Publishing is idempotent. */
    private final class Round {
        private final long startPosition;
        private final long endPosition;
        private final Map<DeviceId, Erasure> erasures;
        private final Map<DeviceId, LatestCandidate> best = new HashMap<>();
        private @Nullable List<LatestCandidate> winners;
        private long position;
        private int readings;
        private int published;
        private long workNanos;
        private long writingNanos;

        Round() {
            startPosition = storage.latest().cursor();
            position = startPosition;
            // In this order, a later erasure covers all of its device's readings in this round. Otherwise an erased
            // reading could outrank one that stays.
            endPosition = storage.feeds().describe(FeedName.READINGS).lastPosition();
            erasures = endPosition > startPosition ? storage.erasures().pending() : Map.of();
        }

        /** Tells whether there is more to do. */
        boolean step(Fence fence) {
            if (winners != null) {
                return publish(winners, fence);
            }
            if (position >= endPosition) {
                return false;
            }
            List<LatestCandidate> read = storage.latest().readingsAfter(position, READ_STEP).stream()
                    .takeWhile(reading -> reading.position() <= endPosition)
                    .toList();
            read.forEach(this::consider);
            position = read.size() < READ_STEP
                    ? endPosition
                    : read.get(READ_STEP - 1).position();
            readings += read.size();
            if (position == endPosition || isFull()) {
                winners = best.values().stream()
                        .sorted(Comparator.comparingLong(LatestCandidate::position))
                        .toList();
            }
            return true;
        }

        private void consider(LatestCandidate reading) {
            if (!Erasure.hides(
                    erasures, reading.device(), reading.position(), reading.deviceTime(), reading.receivedAtMs())) {
                best.merge(reading.device(), reading, (held, later) -> later.replaces(held) ? later : held);
            }
        }

        private boolean publish(List<LatestCandidate> all, Fence fence) {
            // A store with one writer makes settling wait for this: briefly at a low rate, and seldom at a high one.
            int step = Math.max(LEAST_PUBLISHED, Math.min(readings / READINGS_PER_PUBLISHED, MOST_PUBLISHED));
            int next = Math.min(published + step, all.size());
            List<LatestCandidate> some = all.subList(published, next);
            long cursor = next == all.size() ? position : startPosition;
            meters.time(Step.PUBLISH, some.size(), () -> storage.latest().publish(some, cursor, time.wallMs(), fence));
            published = next;
            onPublished.run();
            return published < all.size();
        }

        long restNanos() {
            long brief = Math.min(workNanos * REST_PER_WORK, BRIEF_REST_NANOS);
            return Math.min(Math.max(brief, writingNanos * REST_PER_WRITING), MAX_REST_NANOS);
        }

        boolean isFull() {
            return best.size() >= ROUND_DEVICES || readings >= ROUND_READINGS;
        }
    }
}
