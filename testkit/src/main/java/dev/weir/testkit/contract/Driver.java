package dev.weir.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Appended;
import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.Watermark;
import dev.weir.domain.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** Uses the ports as the core does: it follows pages, and repeats steps, to their end. */
final class Driver {
    // Fails a test whose adapter never finishes.
    private static final int MAX_STEPS = 10_000;
    private static final AtomicLong BATCHES = new AtomicLong();

    private final Storage storage;

    private Driver(Storage storage) {
        this.storage = storage;
    }

    static Driver of(StorageFixture fixture) {
        return new Driver(fixture.storage());
    }

    /** Returns a settlement of one new batch, on the checkpoint as it is now. */
    Settlement prepare(List<Arrival> toStore, List<Quarantined> toQuarantine) {
        long version = storage.deduplication().checkpoint().version();
        return Settlement.of(
                version, new BatchId(BATCHES.incrementAndGet(), 1), toStore, toQuarantine, Samples.NOW + 1);
    }

    /** Settles, and retries if another settler commits first. */
    Tally settle(List<Arrival> toStore, List<Quarantined> toQuarantine) {
        for (int step = 0; ; step = next(step)) {
            Optional<Tally> tally = storage.deduplication().store(prepare(toStore, toQuarantine), Fence.NONE);
            if (tally.isPresent()) {
                return tally.get();
            }
        }
    }

    Tally store(List<Message> messages) {
        return settle(messages.stream().map(Samples::arrival).toList(), List.of());
    }

    Tally store(Message... messages) {
        return store(List.of(messages));
    }

    void setAside(List<Quarantined> messages) {
        settle(List.of(), messages);
    }

    Tally totals() {
        return storage.deduplication().totals();
    }

    List<Page> pages(long afterPosition, Filter filter, PageLimit limit) {
        return pages(FeedName.READINGS, afterPosition, filter, limit);
    }

    List<Page> pages(FeedName feed, long afterPosition, Filter filter, PageLimit limit) {
        var pages = new ArrayList<Page>();
        long position = afterPosition;
        while (true) {
            Page page = storage.feeds().scan(feed, position, filter, limit);
            pages.add(page);
            if (page.reachesEnd()) {
                return pages;
            }
            assertThat(page.scannedTo()).as("where a scan came to").isGreaterThan(position);
            position = page.scannedTo();
        }
    }

    List<Entry> entries(long afterPosition, Filter filter) {
        return pages(afterPosition, filter, PageLimit.FULL).stream()
                .flatMap(page -> page.entries().stream())
                .toList();
    }

    /** Returns the feed's matching entries, and checks that a scan downwards finds the same. */
    List<Entry> entries(FeedName feed, Filter filter, PageLimit limit) {
        List<Entry> upwards = pages(feed, 0, filter, limit).stream()
                .flatMap(page -> page.entries().stream())
                .toList();
        var downwards = new ArrayList<Entry>();
        long position = Long.MAX_VALUE;
        for (int step = 0; position > 0; step = next(step)) {
            BackPage page = storage.feeds().scanBack(feed, position, filter, limit);
            assertThat(page.entries()).hasSizeLessThanOrEqualTo(limit.items());
            downwards.addAll(page.entries());
            position = page.reachesStart() ? 0 : page.scannedDownTo();
        }
        Collections.reverse(downwards);
        assertThat(downwards).as("the entries scanned downwards").isEqualTo(upwards);
        return upwards;
    }

    List<Content> contents(FeedName feed, Filter filter) {
        return entries(feed, filter, PageLimit.FULL).stream()
                .map(Entry::content)
                .toList();
    }

    List<Content> contents(FeedName feed) {
        return contents(feed, Filter.ALL);
    }

    Appended append(FeedName feed, Event... events) {
        return storage.feeds().append(feed, List.of(events), Samples.NOW);
    }

    /** Returns the readings' messages in feed order. */
    List<Message> stored() {
        return messagesOf(entries(0, Filter.ALL));
    }

    static List<Message> messagesOf(List<Entry> entries) {
        return entries.stream()
                .map(entry -> ((Content.OfReading) entry.content()).message())
                .toList();
    }

    List<List<Reading>> historyPages(HistoryQuery query, PageLimit limit) {
        var pages = new ArrayList<List<Reading>>();
        HistoryQuery rest = query;
        for (int step = 0; ; step = next(step)) {
            List<Reading> page = storage.history().read(rest, limit);
            if (page.isEmpty()) {
                return pages;
            }
            pages.add(page);
            rest = query.following(page.get(page.size() - 1));
        }
    }

    List<Message> history(HistoryQuery query, PageLimit limit) {
        return historyPages(query, limit).stream()
                .flatMap(List::stream)
                .map(Reading::message)
                .toList();
    }

    List<Message> history(DeviceId device) {
        return history(HistoryQuery.all(device), PageLimit.FULL);
    }

    List<List<Quarantine.Item>> quarantinePages(DeviceId device, PageLimit limit) {
        var pages = new ArrayList<List<Quarantine.Item>>();
        long after = 0;
        for (int step = 0; ; step = next(step)) {
            List<Quarantine.Item> page = storage.quarantine().read(device, after, limit);
            if (page.isEmpty()) {
                return pages;
            }
            pages.add(page);
            after = page.get(page.size() - 1).number();
        }
    }

    List<Quarantined> quarantined(DeviceId device) {
        return quarantinePages(device, PageLimit.FULL).stream()
                .flatMap(List::stream)
                .map(Quarantine.Item::quarantined)
                .toList();
    }

    Tally release(DeviceId device) {
        return release(Quarantine.Selection.all(device));
    }

    Tally release(Quarantine.Selection selection) {
        Tally total = Tally.ZERO;
        for (List<Quarantine.Item> page : quarantinePages(selection.device(), PageLimit.FULL)) {
            var byNumber = new TreeMap<Long, Arrival>();
            page.stream()
                    .filter(selection::includes)
                    .forEach(item -> byNumber.put(
                            item.number(), item.quarantined().arrival().withoutDefect()));
            total = total.plus(storage.quarantine().release(selection.device(), byNumber, Samples.NOW));
        }
        return total;
    }

    int drop(DeviceId device) {
        return drop(Quarantine.Selection.all(device));
    }

    int drop(Quarantine.Selection selection) {
        int total = 0;
        for (int step = 0; ; step = next(step)) {
            int dropped = storage.quarantine().drop(selection);
            total += dropped;
            if (dropped == 0) {
                return total;
            }
        }
    }

    void sweep(DeviceId device) {
        for (int step = 0; isUnswept(device); step = next(step)) {
            storage.erasures().sweep(device, Fence.NONE);
        }
    }

    private boolean isUnswept(DeviceId device) {
        return storage.erasures().pending().values().stream()
                .anyMatch(erasure -> erasure.device().equals(device) && !erasure.swept());
    }

    /** Begins an erasure that covers each batch that has been prepared so far, and returns its marker. */
    Erasure beginErasure(DeviceId device) {
        storage.erasures().begin(device, Watermark.of(List.of(new BatchId(BATCHES.get(), 1))), 7, Samples.NOW);
        return requireNonNull(storage.erasures().pending().get(device));
    }

    Erasure erase(DeviceId device) {
        Erasure erasure = beginErasure(device);
        sweep(device);
        return erasure.afterSweep();
    }

    static int next(int step) {
        assertThat(step).as("steps taken without coming to an end").isLessThan(MAX_STEPS);
        return step + 1;
    }
}
