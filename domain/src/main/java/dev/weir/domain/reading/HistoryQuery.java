package dev.weir.domain.reading;

import dev.weir.domain.device.DeviceId;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A period of one device's history.
 *
 * @param firstMs the earliest time that is included
 * @param lastMs the latest time that is included
 * @param after the last reading of the page before, if any
 * @param descending whether the newest reading comes first
 */
public record HistoryQuery(
        DeviceId device,
        long firstMs,
        long lastMs,
        @Nullable HistoryCursor after,
        boolean descending) {

    /** Makes a query that gives the oldest reading first. */
    public HistoryQuery(DeviceId device, long firstMs, long lastMs, @Nullable HistoryCursor after) {
        this(device, firstMs, lastMs, after, false);
    }

    public static HistoryQuery all(DeviceId device) {
        return new HistoryQuery(device, Long.MIN_VALUE, Long.MAX_VALUE, null);
    }

    /** Returns this query in descending order. */
    public HistoryQuery newestFirst() {
        return new HistoryQuery(device, firstMs, lastMs, after, true);
    }

    /** Returns the query for the page that follows this reading. */
    public HistoryQuery following(Reading last) {
        HistoryCursor place = last.historyCursor();
        return new HistoryQuery(device, firstMs, lastMs, after == null ? place : after.movedTo(place), descending);
    }

    /** Tells whether the reading is on this page or a later one. */
    public boolean includes(Reading reading) {
        HistoryCursor place = reading.historyCursor();
        return reading.message().device().equals(device)
                && firstMs <= place.timeMs()
                && place.timeMs() <= lastMs
                && (after == null || (descending ? place.compareTo(after) < 0 : after.precedes(reading)));
    }

    /** Returns the order of the pages, and of the readings within one. */
    public Comparator<HistoryCursor> order() {
        return descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }
}
