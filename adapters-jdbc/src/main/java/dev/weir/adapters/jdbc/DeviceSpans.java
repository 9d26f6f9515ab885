package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.message.Arrival;
import java.lang.System.Logger.Level;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/**
 * Keeps the index of the days and hours in which each device has readings. Like the identity index it is led by time,
 * so that writes stay within a small part of it.
 *
 * <p>It has the readings up to {@code ledger.indexed_to}. While there are later ones, as after an upgrade, reads do
 * without it, and only {@link #catchUp} adds to it. The ledger must be locked for each write.
 */
final class DeviceSpans {
    private static final System.Logger LOG = System.getLogger(JdbcStorage.class.getName());
    // More than a settlement stores, so that catching up gains on it.
    private static final int STEP_READINGS = 50_000;
    private static final int PERCENT_PER_LOG_LINE = 5;

    /** Whether the index has every reading, in a query of the ledger. */
    static final Condition IS_COMPLETE = LEDGER.INDEXED_TO.ge(
            DSL.select(DSL.coalesce(DSL.max(READINGS.POSITION), DSL.inline(0L))).from(READINGS));

    private DeviceSpans() {}

    /** Adds messages that have been offered the positions after {@code fromPosition}, the last stored at {@code toPosition}. */
    static void add(
            Transaction transaction,
            SpanCache cache,
            TimeBuckets buckets,
            List<Arrival> arrivals,
            long fromPosition,
            long toPosition)
            throws SQLException {
        if (advance(transaction, fromPosition, toPosition)) {
            var days = new SpanWriter(transaction, SpanLevel.DAY, cache);
            arrivals.forEach(arrival -> days.add(arrival.device().value(), buckets.bucketOf(arrival.readingTimeMs())));
            write(transaction, days);
        }
    }

    /** Tells whether {@link #catchUp} has anything to do. */
    static boolean isBehind(Transaction transaction) {
        return Ledger.get(transaction, LEDGER.INDEXED_TO) < ReadingWriter.lastPosition(transaction);
    }

    /** Adds the next readings that the index lacks, and logs how far it has come. */
    static void catchUp(Transaction transaction) throws SQLException {
        long from = Ledger.get(transaction, LEDGER.INDEXED_TO);
        long end = ReadingWriter.lastPosition(transaction);
        var days = new SpanWriter(transaction, SpanLevel.DAY, new SpanCache());
        var query = transaction
                .sql()
                .select(READINGS.POSITION, READINGS.DEVICE, READINGS.TIME_BUCKET)
                .from(READINGS)
                .where(READINGS.POSITION.gt(from))
                .orderBy(READINGS.POSITION)
                .limit(STEP_READINGS);
        long to = end;
        try (ResultSet rows = query.fetchResultSet()) {
            for (int count = 1; rows.next(); count++) {
                days.add(rows.getString(2), rows.getLong(3));
                to = count == STEP_READINGS ? rows.getLong(1) : end;
            }
        }
        write(transaction, days);
        advance(transaction, from, to);
        logProgress(from, to, end);
    }

    /** A month's row can lack only a day whose row is new. That is too seldom to be worth a place in the cache. */
    private static void write(Transaction transaction, SpanWriter days) throws SQLException {
        var months = new SpanWriter(transaction, SpanLevel.MONTH, new SpanCache());
        days.write(months::add);
        months.write((device, bucket) -> {});
    }

    private static boolean advance(Transaction transaction, long from, long to) {
        return transaction
                        .sql()
                        .update(LEDGER)
                        .set(LEDGER.INDEXED_TO, to)
                        .where(LEDGER.INDEXED_TO.ge(from))
                        .execute()
                == 1;
    }

    private static void logProgress(long from, long to, long end) {
        if (from < end
                && (from == 0 || 100 * to / end / PERCENT_PER_LOG_LINE > 100 * from / end / PERCENT_PER_LOG_LINE)) {
            LOG.log(
                    Level.INFO,
                    to >= end
                            ? "the stored readings are indexed by device"
                            : "indexing the stored readings by device: " + 100 * to / end + "% done");
        }
    }
}
