package dev.weir.application.feeds;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.SharedPage;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The newest entries of one feed, and the readers that wait for more. Those readers have seen all that matches their
 * filter up to {@code end}, so new entries cost nothing for a reader whose filter they do not match.
 *
 * <p>Pages are completed outside the lock, since that runs the readers' code.
 */
final class Tail {
    private final TimeSource time;
    private final List<SharedEntry> entries = new ArrayList<>();
    private final ParkedReaders parked = new ParkedReaders();
    // Readers that wait only until the tail has read this many signalled changes.
    private final Map<PageRead, Long> hurried = new HashMap<>();
    // The highest known position of each timeline seen.
    private final Map<Long, Long> timelineEnds = new HashMap<>();
    private Feed feed;
    // The entries are all that the feed had after "from", up to and including "end".
    private long from;
    private long end;
    private long bytes;
    private long changesSignalled = 1;
    private long changesRead;
    private long usedAtNanos;
    private boolean closed;

    Tail(Feed feed, TimeSource time) {
        this.time = time;
        this.feed = feed;
        this.from = feed.lastPosition();
        this.end = feed.lastPosition();
        this.usedAtNanos = time.monotonicNanos();
        timelineEnds.put(feed.timeline(), feed.lastPosition());
    }

    /**
     * Answers the reader, or parks it until there are new entries.
     *
     * @param verified whether storage has just shown the reader's cursor to be the feed's end
     * @return false if only storage can answer it
     */
    boolean offer(PageRead reader, boolean verified) {
        SharedPage page;
        synchronized (this) {
            usedAtNanos = time.monotonicNanos();
            FeedQuery query = reader.query();
            long position = positionOf(query, verified);
            if (closed || position < Math.max(from, feed.expiredTo())) {
                return false;
            }
            page = pageAfter(position, query);
            if (page.page().entries().isEmpty()) {
                reader.moveTo(page.page().next());
                reader.parkAt(this);
                parked.add(reader);
            }
        }
        if (!page.page().entries().isEmpty()) {
            reader.page().complete(page);
        } else if (reader.page().isDone()) {
            remove(reader);
        } else if (reader.isHurried()) {
            hurry(reader);
        }
        return true;
    }

    /** Returns -1 where the tail cannot tell. */
    private long positionOf(FeedQuery query, boolean verified) {
        Cursor after = query.after();
        if (after != null) {
            boolean known = after.position() <= Math.min(end, timelineEnds.getOrDefault(after.timeline(), 0L));
            return after.epoch() == feed.epoch() && (known || verified) ? after.position() : -1;
        }
        if (query.fromEnd()) {
            return isCurrent() ? end : -1;
        }
        return feed.expiredTo();
    }

    private SharedPage pageAfter(long position, FeedQuery query) {
        int first = indexAfter(position);
        Iterator<Entry> matching = entries.subList(first, entries.size()).stream()
                .map(shared -> shared.entry)
                .filter(entry -> query.filter().matches(entry.content()))
                .iterator();
        long examinedTo = Math.max(position, end);
        Cursor after = query.after();
        Feed known = after == null ? feed : feed.extendedTo(after.position(), after.timeline());
        Page page = Page.of(known, matching, examinedTo, PageLimit.of(query.limit()));
        var shared = new ArrayList<SharedEntry>(page.entries().size());
        for (int i = first; shared.size() < page.entries().size(); i++) {
            if (query.filter().matches(entries.get(i).entry.content())) {
                shared.add(entries.get(i));
            }
        }
        return new CachedPage(new Page(known, List.copyOf(page.entries()), page.scannedTo()), shared);
    }

    private int indexAfter(long position) {
        int low = 0;
        int high = entries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (entries.get(middle).entry.position() <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    void hurry(PageRead reader) {
        SharedPage page;
        synchronized (this) {
            if (!parked.with(reader.query().filter()).contains(reader)) {
                return;
            }
            if (!isCurrent()) {
                hurried.putIfAbsent(reader, changesSignalled);
                return;
            }
            remove(reader);
            page = pageAfter(reached(reader, end), reader.query());
        }
        reader.page().complete(page);
    }

    synchronized void remove(PageRead reader) {
        hurried.remove(reader);
        parked.remove(reader);
    }

    private static long reached(PageRead reader, long tailEnd) {
        return Math.max(requireNonNull(reader.query().after()).position(), tailEnd);
    }

    /** A reader whose cursor storage has verified may be ahead of the tail. */
    private Cursor cursorOf(PageRead reader, long position) {
        return position > feed.lastPosition() ? requireNonNull(reader.query().after()) : feed.cursorAt(position);
    }

    /** Notes that the feed has, or may have, changed. */
    synchronized void changed() {
        changesSignalled++;
    }

    /** Notes a change if the feed differs from the tail's copy, and tells whether it still has the same epoch. */
    synchronized boolean compare(Feed seen) {
        if (!seen.equals(feed)) {
            changed();
        }
        return !closed && seen.epoch() == feed.epoch();
    }

    synchronized boolean isCurrent() {
        return changesRead == changesSignalled;
    }

    /**
     * Reads one page more, and answers the readers whose filters match it. One thread at a time calls it.
     *
     * @throws CursorGoneException if the feed is no longer the one that the tail followed
     */
    void extend(FeedReader reader) {
        long signalled;
        FeedQuery query;
        synchronized (this) {
            signalled = changesSignalled;
            query = FeedQuery.fromStart(feed.name()).from(feed.cursorAt(end));
        }
        accept(reader.step(query), signalled)
                .forEach((waiting, page) -> waiting.page().complete(page));
    }

    private synchronized Map<PageRead, SharedPage> accept(Page page, long signalled) {
        if (page.feed().erasures() != feed.erasures()) {
            forget();
        }
        long endBefore = end;
        long nowNanos = time.monotonicNanos();
        for (Entry entry : page.entries()) {
            timelineEnds.put(entry.timeline(), entry.position());
            var shared = new SharedEntry(entry, nowNanos);
            entries.add(shared);
            bytes += shared.bytes();
        }
        feed = page.feed();
        timelineEnds.put(feed.timeline(), feed.lastPosition());
        timelineEnds.values().removeIf(position -> position < from);
        end = page.scannedTo();
        changesRead = page.reachesEnd() ? signalled : changesRead;

        var answers = new LinkedHashMap<PageRead, SharedPage>();
        var pages = new HashMap<FeedQuery, SharedPage>();
        for (Filter filter : parked.filtersMatching(page.entries())) {
            for (PageRead reader : parked.with(filter)) {
                long position = reached(reader, endBefore);
                SharedPage news = pages.computeIfAbsent(
                        reader.query().from(cursorOf(reader, position)), query -> pageAfter(position, query));
                if (!news.page().entries().isEmpty()) {
                    answers.put(reader, news);
                }
            }
        }
        hurried.forEach((reader, awaited) -> {
            if (awaited <= changesRead) {
                answers.computeIfAbsent(reader, idle -> pageAfter(reached(idle, end), idle.query()));
            }
        });
        answers.keySet().forEach(this::remove);
        return answers;
    }

    /** Drops the entries. Readers that are behind go to storage. */
    synchronized void forget() {
        entries.clear();
        bytes = 0;
        from = end;
    }

    /** Drops the entries that are too old or too many, and tells whether the tail was used recently. */
    synchronized boolean trim(long maxBytes, long maxAgeNanos) {
        long nowNanos = time.monotonicNanos();
        int dropped = 0;
        while (dropped < entries.size()
                && (bytes > maxBytes || nowNanos - entries.get(dropped).readAtNanos > maxAgeNanos)) {
            SharedEntry oldest = entries.get(dropped++);
            bytes -= oldest.bytes();
            from = oldest.entry.position();
        }
        entries.subList(0, dropped).clear();
        if (!parked.isEmpty()) {
            usedAtNanos = nowNanos;
        }
        return nowNanos - usedAtNanos <= maxAgeNanos;
    }

    synchronized int waiting() {
        return parked.size();
    }

    /** Takes no more readers, and returns those that waited, each with its cursor advanced. */
    synchronized List<PageRead> close() {
        closed = true;
        List<PageRead> readers = parked.removeAll();
        readers.forEach(reader -> reader.moveTo(cursorOf(reader, reached(reader, end))));
        hurried.clear();
        forget();
        return readers;
    }
}
