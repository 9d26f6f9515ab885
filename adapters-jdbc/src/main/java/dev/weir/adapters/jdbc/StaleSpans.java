package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.DEVICE_SPANS;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;
import static dev.weir.adapters.jdbc.schema.Tables.TIME_BUCKETS;
import static dev.weir.adapters.jdbc.schema.Tables.TIME_SPANS;
import static java.util.stream.Collectors.toSet;

import dev.weir.domain.device.DeviceId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jooq.DSLContext;

/**
 * Removes the rows of {@link DeviceSpans} whose readings are gone: an erasure's at once, and retention's when their day
 * has no reading left. A month's row always outlives the rows of its days. The ledger must be locked for each write.
 */
final class StaleSpans {
    private static final int STEP_SPANS = 100;
    private static final int STEP_ROWS = 5000;

    private StaleSpans() {}

    /** Deletes the device's rows for those of the days, and of their months, in which it has no reading. */
    static void forget(Transaction transaction, DeviceId device, Set<Long> days) {
        var empty = new HashSet<Long>();
        var buckets = new ArrayList<Long>();
        DeviceBuckets.parts(transaction, SpanLevel.DAY, device, days).forEach((day, hours) -> {
            empty.add(day);
            SpanLevel.DAY.buckets(day, hours).forEach(buckets::add);
        });
        for (List<Long> chunk : Chunks.of(buckets)) {
            transaction
                    .sql()
                    .selectDistinct(READINGS.TIME_BUCKET)
                    .from(TimeBuckets.readingsByBucket(transaction))
                    .where(READINGS.TIME_BUCKET.in(chunk), READINGS.DEVICE.eq(device.value()))
                    .forEach(row -> empty.remove(SpanLevel.DAY.spanOf(row.value1())));
        }
        delete(transaction, SpanLevel.DAY, device, empty);

        Set<Long> months = monthsOf(empty);
        months.removeIf(month -> !DeviceBuckets.parts(transaction, SpanLevel.DAY, device, daysOf(month))
                .isEmpty());
        delete(transaction, SpanLevel.MONTH, device, months);
    }

    private static void delete(Transaction transaction, SpanLevel level, DeviceId device, Set<Long> spans) {
        for (List<Long> chunk : Chunks.of(spans)) {
            transaction
                    .sql()
                    .deleteFrom(DEVICE_SPANS)
                    .where(level.rows(chunk, List.of(device.value())))
                    .execute();
        }
        SpanWriter.renewStamps(transaction, level, spans);
    }

    /** Marks those of the buckets' days as unused that have no bucket left. */
    static void markEmptyDays(Transaction transaction, Set<Long> buckets) {
        List<Long> empty = buckets.stream()
                .map(SpanLevel.DAY::spanOf)
                .distinct()
                .filter(day -> !transaction
                        .sql()
                        .fetchExists(
                                TIME_BUCKETS,
                                TIME_BUCKETS.TIME_BUCKET.between(
                                        SpanLevel.DAY.firstBucket(day), SpanLevel.DAY.lastBucket(day))))
                .toList();
        SpanWriter.setStamps(transaction, SpanLevel.DAY.spans(), empty, SpanWriter.UNUSED);
    }

    static boolean anyUnused(Transaction transaction) {
        return transaction.sql().fetchExists(TIME_SPANS, TIME_SPANS.STAMP.eq(SpanWriter.UNUSED));
    }

    /** Deletes some rows of unused spans, and then those spans. */
    static void deleteSomeUnused(Transaction transaction) {
        Set<Long> months = monthsOf(deleteSomeUnused(transaction, SpanLevel.DAY));
        months.removeIf(month -> transaction
                .sql()
                .fetchExists(TIME_SPANS, SpanLevel.DAY.spans().and(TIME_SPANS.SPAN.in(daysOf(month)))));
        SpanWriter.setStamps(transaction, SpanLevel.MONTH.spans(), months, SpanWriter.UNUSED);
        deleteSomeUnused(transaction, SpanLevel.MONTH);
    }

    /** Returns the spans that are gone. */
    private static List<Long> deleteSomeUnused(Transaction transaction, SpanLevel level) {
        DSLContext sql = transaction.sql();
        List<Long> spans = sql.select(TIME_SPANS.SPAN)
                .from(TIME_SPANS)
                .where(level.spans(), TIME_SPANS.STAMP.eq(SpanWriter.UNUSED))
                .orderBy(TIME_SPANS.SPAN)
                .limit(STEP_SPANS)
                .fetch(TIME_SPANS.SPAN);
        var rows = sql.select(DEVICE_SPANS.SPAN, DEVICE_SPANS.DEVICE)
                .from(DEVICE_SPANS)
                .where(level.rows(), DEVICE_SPANS.SPAN.in(spans))
                .limit(STEP_ROWS)
                .fetch();
        rows.intoGroups(DEVICE_SPANS.SPAN, DEVICE_SPANS.DEVICE)
                .forEach((span, devices) -> Chunks.of(devices)
                        .forEach(chunk -> sql.deleteFrom(DEVICE_SPANS)
                                .where(level.rows(List.of(span), chunk))
                                .execute()));
        if (rows.size() == STEP_ROWS) {
            return List.of();
        }
        sql.deleteFrom(TIME_SPANS)
                .where(level.spans(), TIME_SPANS.SPAN.in(spans))
                .execute();
        return spans;
    }

    private static Set<Long> monthsOf(Collection<Long> days) {
        return days.stream()
                .map(day -> SpanLevel.MONTH.spanOf(SpanLevel.DAY.firstBucket(day)))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static Set<Long> daysOf(long month) {
        return SpanLevel.MONTH.partsOf(month, -1).boxed().collect(toSet());
    }
}
