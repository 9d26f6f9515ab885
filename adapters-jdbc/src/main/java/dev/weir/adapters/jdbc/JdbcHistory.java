package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.page.PageLimit;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Reading;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jooq.Condition;

/** Seeks the device in each bucket of the period, and ends a page with the first run of buckets that has readings. */
final class JdbcHistory implements History {
    private final Database database;

    JdbcHistory(Database database) {
        this.database = database;
    }

    @Override
    public List<Reading> read(HistoryQuery query, PageLimit limit) {
        return database.read(transaction -> {
            var readings = new ArrayList<Reading>();
            for (List<Long> positions : Chunks.of(positions(transaction, query, limit))) {
                readings.addAll(ReadingRows.fetch(transaction, READINGS.POSITION.in(positions)));
            }
            readings.sort(Comparator.comparing(Reading::historyCursor));
            return readings;
        });
    }

    private static List<Long> positions(Transaction transaction, HistoryQuery query, PageLimit limit)
            throws SQLException {
        HistoryCursor after = query.after();
        long firstMs = after == null ? query.firstMs() : Math.max(query.firstMs(), after.timeMs());
        Condition wanted =
                READINGS.DEVICE.eq(query.device().value()).and(READINGS.READING_TIME.between(firstMs, query.lastMs()));
        if (after != null) {
            wanted = wanted.and(READINGS.READING_TIME
                    .gt(after.timeMs())
                    .or(READINGS.FINGERPRINT.gt(after.fingerprint().toBytes())));
        }
        TimeBuckets widths = TimeBuckets.of(transaction);
        long nextBucket = widths.bucketOf(firstMs);
        while (true) {
            List<Long> buckets = TimeBuckets.inUse(transaction, nextBucket, widths.bucketOf(query.lastMs()));
            if (buckets.isEmpty()) {
                return List.of();
            }
            var sizes = transaction
                    .sql()
                    .select(READINGS.POSITION, READINGS.PAYLOAD_BYTES)
                    .from(TimeBuckets.readingsByBucket(transaction))
                    .where(READINGS.TIME_BUCKET.in(buckets), wanted)
                    .orderBy(READINGS.TIME_BUCKET, READINGS.DEVICE, READINGS.READING_TIME, READINGS.FINGERPRINT)
                    .limit(limit.items());
            List<Long> positions = SizedKeys.fitting(sizes, limit);
            if (!positions.isEmpty()) {
                return positions;
            }
            nextBucket = buckets.get(buckets.size() - 1) + 1;
        }
    }
}
