package dev.weir.application;

import dev.weir.domain.device.DeviceChange;
import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.storage.Storage;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** Reads feeds from storage: {@code devices} from the registry's changes, and the rest from feed publication. */
final class FeedReader {
    private static final int CHANGES_PER_READ = PageLimit.MAX_ITEMS;

    private final Storage storage;
    private final Meters meters;

    FeedReader(Storage storage, Meters meters) {
        this.meters = meters;
        this.storage = storage;
    }

    List<Feed> list(Predicate<FeedName> wanted) {
        return storage.feeds().list().stream()
                .filter(feed -> wanted.test(feed.name()))
                .map(this::completed)
                .toList();
    }

    Feed describe(FeedName name) {
        return completed(storage.feeds().describe(name));
    }

    /** Reads some way, which may yield no entry and still not reach the end. */
    Page step(FeedQuery query) {
        if (query.fromEnd()) {
            Feed feed = describe(query.feed());
            return new Page(feed, List.of(), feed.lastPosition());
        }
        Cursor after = query.after();
        Page page = scan(query.feed(), after == null ? 0 : after.position(), query.filter(), query.limit());
        if (after != null) {
            page.feed().check(after);
        }
        return page;
    }

    Page scan(FeedName name, long afterPosition, Filter filter, int limit) {
        if (!name.equals(FeedName.DEVICES)) {
            PageLimit bounds = PageLimit.of(limit);
            return meters.time(
                    Step.PUBLISH,
                    () -> storage.feeds().scan(name, afterPosition, filter, bounds),
                    page -> page.entries().size());
        }
        // Described first, so that no change at or below its end can be missing from what is read next.
        Feed feed = describe(name);
        int wanted = filter.equals(Filter.ALL) ? limit : CHANGES_PER_READ;
        List<DeviceChange> changes = storage.registry().changesAfter(afterPosition, wanted);
        long examinedTo = changes.isEmpty() ? feed.lastPosition() : lastOf(changes);
        return Page.of(
                feed.endingAt(Math.max(feed.lastPosition(), examinedTo)),
                matching(changes, filter),
                examinedTo,
                PageLimit.of(limit));
    }

    BackPage scanBack(FeedName name, long lastPosition, Filter filter, int limit) {
        if (!name.equals(FeedName.DEVICES)) {
            return storage.feeds().scanBack(name, lastPosition, filter, PageLimit.of(limit));
        }
        Feed feed = describe(name);
        List<DeviceChange> changes =
                storage.registry().changesUpTo(Math.min(lastPosition, feed.lastPosition()), CHANGES_PER_READ);
        long examinedDownTo = changes.size() < CHANGES_PER_READ ? 0 : lastOf(changes) - 1;
        return BackPage.of(feed, matching(changes, filter), examinedDownTo, PageLimit.of(limit));
    }

    private static Iterator<Entry> matching(List<DeviceChange> changes, Filter filter) {
        return changes.stream()
                .map(Entry::of)
                .filter(entry -> filter.matches(entry.content()))
                .iterator();
    }

    private Feed completed(Feed feed) {
        if (!feed.name().equals(FeedName.DEVICES)) {
            return feed;
        }
        List<DeviceChange> newest = storage.registry().changesUpTo(Long.MAX_VALUE, 1);
        return feed.endingAt(newest.isEmpty() ? 0 : lastOf(newest));
    }

    private static long lastOf(List<DeviceChange> changes) {
        return changes.get(changes.size() - 1).revision();
    }
}
