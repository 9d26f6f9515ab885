package dev.weir.testkit.memory;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.LatestCandidate;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.Reading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class MemoryLatest implements LatestReadings {
    private final MemoryReadings store;
    private final MemoryFeed feed;
    private final Map<DeviceId, Held> held = new HashMap<>();
    private long cursor;

    MemoryLatest(MemoryReadings store, MemoryFeeds feeds) {
        this.store = store;
        this.feed = feeds.named(FeedName.LATEST);
    }

    @Override
    public long cursor() {
        synchronized (store) {
            return cursor;
        }
    }

    @Override
    public List<LatestCandidate> readingsAfter(long position, int limit) {
        synchronized (store) {
            return MemoryFeeds.after(store.byPosition, position)
                    .limit(limit)
                    .map(MemoryLatest::candidate)
                    .toList();
        }
    }

    @Override
    public void publish(List<LatestCandidate> candidates, long newCursor, long nowMs, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            for (LatestCandidate candidate : candidates) {
                Held before = held.get(candidate.device());
                if (before == null || candidate.replaces(before.rank)) {
                    copy(candidate, nowMs);
                }
            }
            cursor = Math.max(cursor, newCursor);
        }
    }

    private void copy(LatestCandidate winner, long nowMs) {
        Reading reading = store.byPosition.get(winner.position());
        if (reading != null && !Erasure.hides(store.erasures, reading)) {
            replace(reading.message().device(), winner, Entry.of(reading).content(), nowMs);
        }
    }

    void erase(DeviceId device, long nowMs) {
        var tombstone = new Content.Erased(Content.OfReading.TYPE, device);
        replace(device, LatestCandidate.ofErasure(device, store.lastPosition), tombstone, nowMs);
    }

    /** Gives the device the entry that it would have without the readings that its marker hides. */
    void reconsider(DeviceId device, long nowMs) {
        Optional<LatestCandidate> newest = store.byPosition.values().stream()
                .filter(reading -> reading.message().device().equals(device) && !Erasure.hides(store.erasures, reading))
                .map(MemoryLatest::candidate)
                .reduce((earlier, later) -> later.replaces(earlier) ? later : earlier);
        LatestCandidate entry = held.containsKey(device) ? held.get(device).rank : null;
        boolean erased = entry != null
                && store.latestReceivedAtMs.containsKey(device)
                && Erasure.hides(store.erasures, device, entry.position(), entry.deviceTime(), entry.receivedAtMs());
        if (newest.isPresent() && (entry == null || erased || newest.get().replaces(entry))) {
            copy(newest.get(), nowMs);
        } else if (erased) {
            erase(device, nowMs);
        }
    }

    private static LatestCandidate candidate(Reading reading) {
        Message message = reading.message();
        return new LatestCandidate(
                message.device(),
                reading.position(),
                message.deviceTime(),
                reading.receivedAtMs(),
                reading.storedAtMs());
    }

    private void replace(DeviceId device, LatestCandidate rank, Content content, long nowMs) {
        store.latestReceivedAtMs.compute(device, (id, earlier) -> content.isTombstone() ? null : rank.receivedAtMs());
        Held before = held.put(device, new Held(rank, feed.add(content, nowMs)));
        if (before != null) {
            feed.entries.remove(before.position);
        }
    }

    private record Held(LatestCandidate rank, long position) {}
}
