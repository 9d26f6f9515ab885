package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;

/** Reads and deletes rows of the readings table. */
final class ReadingRows {
    private static final List<Field<?>> COLUMNS =
            MessageColumns.after(READINGS, READINGS.POSITION, READINGS.TIMELINE, READINGS.STORED_AT);

    private ReadingRows() {}

    /** Selects the device's readings in the query's period. To use the index, name their buckets too. */
    static Condition of(HistoryQuery period) {
        return READINGS.DEVICE
                .eq(period.device().value())
                .and(READINGS.READING_TIME.between(period.firstMs(), period.lastMs()));
    }

    /** Returns the matching readings in position order. The caller has ensured that they fit in memory. */
    static List<Reading> fetch(Transaction transaction, Condition which) throws SQLException {
        var query =
                transaction.sql().select(COLUMNS).from(READINGS).where(which).orderBy(READINGS.POSITION);
        return MessageColumns.fetch(query, row -> {
            Arrival arrival = MessageColumns.arrival(row, 3);
            return new Reading(
                    row.getLong(1), row.getLong(2), row.getLong(3), arrival.receivedAtMs(), arrival.message());
        });
    }

    /** Returns the first of the matching readings in position order: as many as fit in a page. */
    static List<Reading> page(Transaction transaction, Condition which, PageLimit limit) throws SQLException {
        var sizes = transaction
                .sql()
                .select(READINGS.POSITION, MessageColumns.size(READINGS))
                .from(READINGS)
                .where(which)
                .orderBy(READINGS.POSITION)
                .limit(limit.items());
        List<Long> positions = SizedKeys.fitting(sizes, limit);
        return positions.isEmpty()
                ? List.of()
                : fetch(transaction, which.and(READINGS.POSITION.le(positions.get(positions.size() - 1))));
    }

    /** Deletes the readings at these positions, and their deduplication keys. The ledger must be locked. */
    static void delete(Transaction transaction, List<Long> positions) {
        for (List<Long> chunk : Chunks.of(positions)) {
            var keys = new ArrayList<Fingerprint>();
            var buckets = new HashSet<Long>();
            for (var row : transaction
                    .sql()
                    .select(READINGS.DEVICE, READINGS.FINGERPRINT, READINGS.IDENTITY_KIND, READINGS.TIME_BUCKET)
                    .from(READINGS)
                    .where(READINGS.POSITION.in(chunk))
                    .fetch()) {
                if (row.value3() == IdentityKind.KEYED.code()) {
                    keys.add(ReadingKeys.key(DeviceId.of(row.value1()), Fingerprint.fromBytes(row.value2())));
                }
                buckets.add(row.value4());
            }
            ReadingKeys.forget(transaction, keys);
            transaction
                    .sql()
                    .deleteFrom(READINGS)
                    .where(READINGS.POSITION.in(chunk))
                    .execute();
            TimeBuckets.forgetEmpty(transaction, buckets);
            StaleSpans.markEmptyDays(transaction, buckets);
        }
    }
}
