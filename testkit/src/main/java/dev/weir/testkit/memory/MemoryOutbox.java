package dev.weir.testkit.memory;

import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.feed.OutboxStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

final class MemoryOutbox implements OutboxQueue {

    private final MemoryReadings store;
    private final MemoryFeeds feeds;
    private final AtomicLong ids = new AtomicLong();
    private final Map<Long, Row> rows = new TreeMap<>();

    MemoryOutbox(MemoryReadings store, MemoryFeeds feeds) {
        this.store = store;
        this.feeds = feeds;
    }

    void enqueue(MemoryTransaction transaction, Row row) {
        long id = ids.incrementAndGet();
        transaction.onCommit(() -> rows.put(id, row));
    }

    Optional<FeedKind> kindOf(FeedName name) {
        return feeds.list().stream()
                .filter(feed -> feed.name().equals(name))
                .map(Feed::kind)
                .findFirst();
    }

    @Override
    public Map<FeedName, Integer> publish(long nowMs) {
        synchronized (store) {
            var published = new LinkedHashMap<FeedName, Integer>();
            rows.values().stream().filter(this::hasFeed).forEach(row -> {
                feeds.append(row.feed, row.events, nowMs);
                published.merge(row.feed, row.events.size(), Integer::sum);
            });
            rows.values().removeIf(this::hasFeed);
            return published;
        }
    }

    @Override
    public OutboxStatus status(long nowMs) {
        synchronized (store) {
            Collection<Row> all = rows.values();
            return new OutboxStatus(
                    all.stream().mapToLong(row -> row.events.size()).sum(),
                    Duration.ofMillis(nowMs
                            - all.stream().mapToLong(Row::queuedAtMs).min().orElse(nowMs)),
                    all.stream().filter(row -> !hasFeed(row)).map(Row::feed).collect(Collectors.toSet()));
        }
    }

    private boolean hasFeed(Row row) {
        return kindOf(row.feed).equals(Optional.of(row.kind));
    }

    record Row(FeedName feed, FeedKind kind, List<Event> events, long queuedAtMs) {}
}
