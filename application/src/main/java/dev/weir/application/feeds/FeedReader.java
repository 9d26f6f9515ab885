package dev.weir.application.feeds;

import dev.weir.application.monitor.Meters;
import dev.weir.domain.device.DeviceChange;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.storage.Storage;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads feeds from storage: {@code devices} from the registry's changes, and the rest from feed publication. */
public final class FeedReader {
    // A device may have 8 KiB of attributes, so this many can fill a page.
    private static final int CHANGES_PER_READ = 128;

    private final Storage storage;
    private final Meters meters;
    private volatile PendingErasures erasures = new PendingErasures(0, Map.of());

    public FeedReader(Storage storage, Meters meters) {
        this.meters = meters;
        this.storage = storage;
    }

    public List<Feed> list(Predicate<FeedName> wanted) {
        return storage.feeds().list().stream()
                .filter(feed -> wanted.test(feed.name()))
                .map(this::completed)
                .toList();
    }

    public Feed describe(FeedName name) {
        return completed(storage.feeds().describe(name));
    }

    /** Returns the next entries. The page is empty only if the reader has caught up. */
    public Page read(FeedQuery query) {
        Page page = step(query);
        while (page.entries().isEmpty() && !page.reachesEnd()) {
            page = step(query.from(page.next()));
        }
        return page;
    }

    /** Reads a bounded range, which may yield no entry and still not reach the end. */
    public Page step(FeedQuery query) {
        if (query.fromEnd()) {
            Feed feed = describe(query.feed());
            return new Page(feed, List.of(), feed.lastPosition());
        }
        Cursor after = query.after();
        Page page = scan(query.feed(), after == null ? 0 : after.position(), query.filter(), query.limit());
        if (after != null) {
            check(page.feed(), after);
        }
        return page;
    }

    public void check(Feed feed, Cursor cursor) {
        feed.check(cursor, timeline -> timelineEnd(feed.name(), timeline));
    }

    private long timelineEnd(FeedName name, long timeline) {
        return name.equals(FeedName.DEVICES)
                ? storage.registry().timelineEnd(timeline)
                : storage.feeds().timelineEnd(name, timeline);
    }

    public Page scan(FeedName name, long afterPosition, Filter filter, int limit) {
        if (!name.equals(FeedName.DEVICES)) {
            PageLimit bounds = PageLimit.of(limit);
            Page found = meters.time(
                    Step.PUBLISH,
                    () -> storage.feeds().scan(name, afterPosition, filter, bounds),
                    page -> page.entries().size());
            return new Page(found.feed(), visible(found.feed(), found.entries(), filter), found.scannedTo());
        }
        // The feed's end is read first, so that no change at or below its end can be missing from what is read next.
        Feed feed = describe(name);
        List<DeviceChange> changes =
                changes(afterPosition, filter.equals(Filter.ALL) ? limit : PageLimit.MAX_ITEMS, true);
        if (changes.isEmpty()) {
            return new Page(feed, List.of(), feed.lastPosition());
        }
        DeviceChange last = changes.get(changes.size() - 1);
        return Page.of(
                feed.extendedTo(last.revision(), last.timeline()),
                matching(changes, filter),
                last.revision(),
                PageLimit.of(limit));
    }

    public BackPage scanBack(FeedName name, long lastPosition, Filter filter, int limit) {
        if (!name.equals(FeedName.DEVICES)) {
            BackPage found = storage.feeds().scanBack(name, lastPosition, filter, PageLimit.of(limit));
            return new BackPage(found.feed(), visible(found.feed(), found.entries(), filter), found.scannedDownTo());
        }
        Feed feed = describe(name);
        List<DeviceChange> changes = changes(Math.min(lastPosition, feed.lastPosition()), PageLimit.MAX_ITEMS, false);
        long below = changes.isEmpty() ? 0 : changes.get(changes.size() - 1).revision() - 1;
        long examinedDownTo =
                below == 0 || storage.registry().changesUpTo(below, 1).isEmpty() ? 0 : below;
        return BackPage.of(feed, matching(changes, filter), examinedDownTo, PageLimit.of(limit));
    }

    /** Reads up to {@code limit} changes, past the revision or down from it, and stops once they fill a page's bytes. */
    private List<DeviceChange> changes(long revision, int limit, boolean upwards) {
        var changes = new ArrayList<DeviceChange>();
        long from = revision;
        long bytes = 0;
        while (changes.size() < limit && bytes < PageLimit.FULL.payloadBytes()) {
            int wanted = Math.min(CHANGES_PER_READ, limit - changes.size());
            List<DeviceChange> some = upwards
                    ? storage.registry().changesAfter(from, wanted)
                    : storage.registry().changesUpTo(from, wanted);
            if (some.isEmpty()) {
                break;
            }
            changes.addAll(some);
            bytes += some.stream()
                    .mapToInt(change -> Entry.of(change).content().size())
                    .sum();
            from = some.get(some.size() - 1).revision() - (upwards ? 0 : 1);
        }
        return changes;
    }

    /** Storage applies the filter, but one customer's privacy should not rest on each adapter's SQL. */
    private List<Entry> visible(Feed feed, List<Entry> found, Filter filter) {
        List<Entry> entries = withoutErased(feed, found);
        return filter.isConfined()
                ? entries.stream()
                        .filter(entry -> filter.matches(entry.content()))
                        .toList()
                : entries;
    }

    /** Leaves out readings that wait for their sweep. The markers are read again only when the feed counts an erasure. */
    private List<Entry> withoutErased(Feed feed, List<Entry> entries) {
        if (!feed.name().equals(FeedName.READINGS) || entries.isEmpty()) {
            return entries;
        }
        PendingErasures known = erasures;
        if (known.count != feed.erasures()) {
            known = new PendingErasures(feed.erasures(), storage.erasures().pending());
            erasures = known;
        }
        Map<DeviceId, Erasure> pending = known.markers;
        return pending.isEmpty()
                ? entries
                : entries.stream()
                        .filter(entry -> !(entry.content() instanceof Content.OfReading reading
                                && Erasure.hides(
                                        pending,
                                        reading.message().device(),
                                        entry.position(),
                                        reading.message().deviceTime(),
                                        reading.receivedAtMs())))
                        .toList();
    }

    private record PendingErasures(long count, Map<DeviceId, Erasure> markers) {}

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
        return newest.isEmpty()
                ? feed
                : feed.extendedTo(newest.get(0).revision(), newest.get(0).timeline());
    }
}
