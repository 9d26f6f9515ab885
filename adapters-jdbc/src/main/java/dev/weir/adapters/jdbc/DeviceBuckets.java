package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.DEVICE_SPANS;
import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.TIME_SPANS;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.reading.HistoryQuery;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Lists the time buckets that may hold one device's readings, within one transaction. It goes from the device's months
 * to their days and hours, and reads each only when it is needed. While {@link DeviceSpans} is incomplete, it lists each
 * bucket that is in use.
 */
final class DeviceBuckets {
    private static final int FIRST_DAYS_PER_QUERY = 16;

    private final Transaction transaction;
    private final DeviceId device;
    private final boolean descending;
    private final boolean indexed;
    private final Queue<Map.Entry<Long, Integer>> days = new ArrayDeque<>();
    private final Queue<Long> buckets = new ArrayDeque<>();
    private @Nullable Queue<Long> unreadDays;
    private int daysPerQuery = FIRST_DAYS_PER_QUERY;
    // The buckets that are yet to be listed.
    private long first;
    private long last;

    /** Lists the buckets of the query's period, in its order. Its cursor is not looked at. */
    DeviceBuckets(Transaction transaction, HistoryQuery query) {
        var ledger = transaction
                .sql()
                .select(LEDGER.BUCKET_MS, DSL.field(DeviceSpans.IS_COMPLETE))
                .from(LEDGER)
                .fetchSingle();
        var widths = new TimeBuckets(ledger.value1());
        this.transaction = transaction;
        this.device = query.device();
        this.descending = query.descending();
        this.indexed = ledger.value2();
        this.first = widths.bucketOf(query.firstMs());
        this.last = widths.bucketOf(query.lastMs());
    }

    /** Leaves out the buckets below this one. It must be called before {@link #next}. */
    DeviceBuckets from(long bucket) {
        first = Math.max(first, bucket);
        return this;
    }

    /** Returns as many buckets as one query should seek. Fewer than {@link Chunks#IN_LIST} are the last. */
    List<Long> next() {
        if (first > last) {
            return List.of();
        }
        List<Long> next = indexed ? nextIndexed() : TimeBuckets.inUse(transaction, first, last, descending);
        if (next.size() < Chunks.IN_LIST) {
            first = last + 1;
        } else if (descending) {
            last = next.get(next.size() - 1) - 1;
        } else {
            first = next.get(next.size() - 1) + 1;
        }
        return next;
    }

    /** Returns the device's bits for those of the spans in which it has a row. */
    static NavigableMap<Long, Integer> parts(
            Transaction transaction, SpanLevel level, DeviceId device, Collection<Long> spans) {
        var parts = new TreeMap<Long, Integer>();
        for (List<Long> chunk : Chunks.of(spans)) {
            transaction
                    .sql()
                    .select(DEVICE_SPANS.SPAN, DEVICE_SPANS.PARTS)
                    .from(DEVICE_SPANS)
                    .where(level.rows(chunk, List.of(device.value())))
                    .forEach(row -> parts.put(row.value1(), row.value2()));
        }
        return parts;
    }

    private List<Long> nextIndexed() {
        while (buckets.size() < Chunks.IN_LIST && readDaysIfNeeded()) {
            Map.Entry<Long, Integer> day = days.remove();
            buckets.addAll(inOrder(SpanLevel.DAY.buckets(day.getKey(), day.getValue()), first, last));
        }
        return take(buckets, Chunks.IN_LIST);
    }

    /** Tells whether a day is left. */
    private boolean readDaysIfNeeded() {
        if (unreadDays == null) {
            unreadDays = new ArrayDeque<>(daysOfMonths());
        }
        while (days.isEmpty() && !unreadDays.isEmpty()) {
            NavigableMap<Long, Integer> found =
                    parts(transaction, SpanLevel.DAY, device, take(unreadDays, daysPerQuery));
            days.addAll((descending ? found.descendingMap() : found).entrySet());
            daysPerQuery = Math.min(2 * daysPerQuery, Chunks.IN_LIST);
        }
        return !days.isEmpty();
    }

    private List<Long> daysOfMonths() {
        SpanLevel month = SpanLevel.MONTH;
        // A scalar subquery is one seek on each engine, where a join might read all devices' rows.
        Field<Integer> parts = DSL.field(DSL.select(DEVICE_SPANS.PARTS)
                .from(DEVICE_SPANS)
                .where(month.rows(), DEVICE_SPANS.SPAN.eq(TIME_SPANS.SPAN), DEVICE_SPANS.DEVICE.eq(device.value())));
        LongStream all = transaction
                .sql()
                .select(TIME_SPANS.SPAN, parts)
                .from(TIME_SPANS)
                .where(month.spans(), TIME_SPANS.SPAN.between(month.spanOf(first), month.spanOf(last)))
                .fetch()
                .stream()
                .filter(row -> row.value2() != null)
                .flatMapToLong(row -> month.partsOf(row.value1(), row.value2()));
        return inOrder(all, SpanLevel.DAY.spanOf(first), SpanLevel.DAY.spanOf(last));
    }

    private List<Long> inOrder(LongStream numbers, long least, long most) {
        return numbers.filter(number -> least <= number && number <= most)
                .boxed()
                .sorted(descending ? Comparator.reverseOrder() : Comparator.<Long>naturalOrder())
                .toList();
    }

    private static List<Long> take(Queue<Long> queue, int most) {
        return Stream.generate(queue::remove)
                .limit(Math.min(most, queue.size()))
                .toList();
    }
}
