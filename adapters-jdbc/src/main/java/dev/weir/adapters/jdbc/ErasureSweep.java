package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.QUARANTINE;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Tally;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Record2;
import org.jooq.impl.DSL;

/**
 * What is left to delete of a device, or of one period of it.
 *
 * @param lastPosition the period's readings up to this one are deleted
 * @param lastQuarantined and its quarantined messages up to this number
 * @param nextBucket the earlier buckets have been swept
 */
record ErasureSweep(HistoryQuery period, long lastPosition, long lastQuarantined, long nextBucket) {
    /** Is the next bucket once nothing is left. */
    static final long DONE = Long.MAX_VALUE;

    private static final int STEP_READINGS = 1000;

    /** Deletes some, adjusts the totals, and returns the bucket to go on from. The ledger must be locked. */
    long step(Transaction transaction) {
        List<Long> buckets =
                new DeviceBuckets(transaction, period).from(nextBucket).next();
        var found = transaction
                .sql()
                .select(READINGS.POSITION, READINGS.TIME_BUCKET)
                .from(TimeBuckets.readingsByBucket(transaction))
                .where(READINGS.TIME_BUCKET.in(buckets), ReadingRows.of(period), READINGS.POSITION.le(lastPosition))
                .orderBy(READINGS.TIME_BUCKET);
        List<Record2<Long, Long>> rows =
                buckets.isEmpty() ? List.of() : found.limit(STEP_READINGS).fetch();
        ReadingRows.delete(transaction, rows.stream().map(Record2::value1).toList());
        int quarantined = JdbcQuarantine.deleteSome(
                transaction,
                DSL.and(
                        QUARANTINE.DEVICE.eq(period.device().value()),
                        QUARANTINE.NUMBER.le(lastQuarantined),
                        QUARANTINE.READING_TIME.between(period.firstMs(), period.lastMs())));
        Ledger.add(transaction, new Tally(-rows.size(), 0, -quarantined, rows.size() + quarantined, 0));

        boolean done = buckets.size() < Chunks.IN_LIST && rows.size() < STEP_READINGS && quarantined == 0;
        long next = done ? DONE : resumeAt(buckets, rows);
        // The last step may have ended with the device's last bucket of a day.
        Set<Long> daysPassed = Stream.concat(Stream.of(nextBucket), buckets.stream())
                .map(SpanLevel.DAY::spanOf)
                .filter(day -> day < SpanLevel.DAY.spanOf(next))
                .collect(Collectors.toSet());
        StaleSpans.forget(transaction, period.device(), daysPassed);
        return next;
    }

    private long resumeAt(List<Long> buckets, List<Record2<Long, Long>> rows) {
        if (rows.size() == STEP_READINGS) {
            return rows.get(STEP_READINGS - 1).value2();
        }
        return buckets.isEmpty() ? nextBucket : buckets.get(buckets.size() - 1) + 1;
    }
}
