package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Finds the rows of one page of a device's history by their times and sizes, before any payload is fetched. */
final class HistoryPage {
    private static final Field<Integer> NANOS = DSL.greatest(READINGS.READING_NANOS, DSL.inline(0));

    private final Transaction transaction;
    private final HistoryQuery query;

    private HistoryPage(Transaction transaction, HistoryQuery query) {
        this.transaction = transaction;
        this.query = query;
    }

    /** Returns the page's places, in the query's order. */
    static List<HistoryCursor> find(Transaction transaction, HistoryQuery query, PageLimit limit) throws SQLException {
        List<Row> rows = new HistoryPage(transaction, fromCursor(query)).rows(limit.items());
        return limit.take(rows.iterator(), Row::bytes).stream().map(Row::place).toList();
    }

    private static HistoryQuery fromCursor(HistoryQuery query) {
        HistoryCursor after = query.after();
        if (after == null) {
            return query;
        }
        long firstMs = query.descending() ? query.firstMs() : Math.max(query.firstMs(), after.timeMs());
        long lastMs = query.descending() ? Math.min(query.lastMs(), after.timeMs()) : query.lastMs();
        return new HistoryQuery(query.device(), firstMs, lastMs, after, query.descending());
    }

    private List<Row> rows(int wanted) throws SQLException {
        var rows = new ArrayList<Row>();
        var buckets = new DeviceBuckets(transaction, query);
        while (rows.size() < wanted) {
            List<Long> some = buckets.next();
            if (some.isEmpty()) {
                break;
            }
            rows.addAll(firstRows(some, wanted - rows.size()));
        }
        rows.sort(Comparator.comparing(Row::place, query.order()));
        return rows;
    }

    /** The index is in the order of milliseconds. One row more shows whether the page ends within one of those. */
    private List<Row> firstRows(List<Long> buckets, int wanted) throws SQLException {
        Condition inBuckets = READINGS.TIME_BUCKET.in(buckets);
        List<Row> rows = fetch(inBuckets, wanted + 1, READINGS.TIME_BUCKET, READINGS.DEVICE, READINGS.READING_TIME);
        if (rows.size() <= wanted) {
            return rows;
        }
        long cutMs = rows.get(wanted).place().timeMs();
        rows.removeIf(row -> row.place().timeMs() == cutMs);
        if (rows.size() < wanted) {
            Condition atCut = inBuckets.and(READINGS.READING_TIME.eq(cutMs));
            rows.addAll(fetch(atCut, wanted - rows.size(), NANOS, READINGS.POSITION));
        }
        return rows;
    }

    private List<Row> fetch(Condition which, int limit, Field<?>... order) throws SQLException {
        var rows = transaction
                .sql()
                .select(READINGS.READING_TIME, NANOS, READINGS.POSITION, MessageColumns.size(READINGS))
                .from(TimeBuckets.readingsByBucket(transaction))
                .where(which, ReadingRows.of(query), pastCursor())
                .orderBy(Stream.of(order)
                        .map(field -> query.descending() ? field.desc() : field.asc())
                        .toList())
                .limit(limit);
        return MessageColumns.fetch(
                rows,
                row -> new Row(new HistoryCursor(row.getLong(1), row.getInt(2), row.getLong(3), null), row.getInt(4)));
    }

    private Condition pastCursor() {
        HistoryCursor after = query.after();
        if (after == null) {
            return DSL.noCondition();
        }
        var past = query.descending() ? org.jooq.Comparator.LESS : org.jooq.Comparator.GREATER;
        Condition withinMs = NANOS.compare(past, after.nanos())
                .or(NANOS.eq(after.nanos()).and(READINGS.POSITION.compare(past, after.position())));
        Fingerprint passed = after.passedFingerprint();
        if (passed != null && !query.descending()) {
            withinMs = withinMs.and(READINGS.FINGERPRINT.gt(passed.toBytes()));
        }
        return READINGS.READING_TIME.compare(past, after.timeMs()).or(withinMs);
    }

    private record Row(HistoryCursor place, int bytes) {}
}
