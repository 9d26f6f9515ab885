package dev.weir.testkit.memory;

import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.page.PageLimit;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;

final class MemoryFeeds implements FeedPublication {

    private final MemoryReadings store;
    private final long epoch = new SecureRandom().nextLong();

    MemoryFeeds(MemoryReadings store) {
        this.store = store;
    }

    @Override
    public Feed describe(FeedName name) {
        if (!name.equals(FeedName.READINGS)) {
            throw new UnknownFeedException(name);
        }
        synchronized (store) {
            return new Feed(name, epoch, store.lastPosition);
        }
    }

    @Override
    public Page scan(FeedName name, long afterPosition, Filter filter, PageLimit limit) {
        synchronized (store) {
            Feed feed = describe(name);
            Stream<Entry> matching = store.byPosition.tailMap(afterPosition, false).values().stream()
                    .map(Entry::of)
                    .filter(entry -> filter.matches(entry.content()));
            List<Entry> entries =
                    limit.take(matching.iterator(), entry -> entry.content().size());
            long scannedTo = entries.isEmpty()
                    ? feed.lastPosition()
                    : entries.get(entries.size() - 1).position();
            return new Page(feed, entries, scannedTo);
        }
    }
}
