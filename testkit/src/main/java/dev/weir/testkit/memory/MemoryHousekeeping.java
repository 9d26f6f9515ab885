package dev.weir.testkit.memory;

import dev.weir.domain.feed.Compaction;
import dev.weir.domain.feed.EntryStamp;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Housekeeping;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Fingerprint;
import java.util.List;
import java.util.Map;

final class MemoryHousekeeping implements Housekeeping {
    private final MemoryReadings store;
    private final MemoryFeeds feeds;

    MemoryHousekeeping(MemoryReadings store, MemoryFeeds feeds) {
        this.store = store;
        this.feeds = feeds;
    }

    @Override
    public List<EntryStamp> stamps(FeedName name, long afterPosition, int limit) {
        synchronized (store) {
            return feeds.entriesAfter(name, afterPosition)
                    .limit(limit)
                    .map(entry -> new EntryStamp(
                            entry.position(),
                            entry.appendedAtMs(),
                            entry.content().subject()))
                    .toList();
        }
    }

    @Override
    public void compact(FeedName name, Compaction compaction, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            MemoryFeed feed = feeds.named(name);
            feed.entries
                    .headMap(compaction.compactedTo())
                    .values()
                    .removeIf(entry -> compaction.removes(entry.content().subject(), entry.position()));
            feed.compactedTo = Math.max(feed.compactedTo, compaction.compactedTo());
        }
    }

    @Override
    public void expire(FeedName name, long position, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            MemoryFeed feed = feeds.named(name);
            feed.entries.headMap(position, true).clear();
            feed.expiredTo = Math.max(feed.expiredTo, position);
        }
    }

    @Override
    public void deleteReadings(long position, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            store.delete(position, reading -> true);
            expire(FeedName.READINGS, position, fence);
        }
    }

    @Override
    public int forgetEvents(FeedName name, long beforeMs, int limit, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            Map<Fingerprint, Long> remembered = feeds.named(name).appendedAtMs;
            List<Fingerprint> old = remembered.entrySet().stream()
                    .filter(event -> event.getValue() < beforeMs)
                    .map(Map.Entry::getKey)
                    .limit(limit)
                    .toList();
            old.forEach(remembered::remove);
            return old.size();
        }
    }

    @Override
    public int pendingErasures() {
        synchronized (store) {
            return store.erasures.size();
        }
    }
}
