package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Streams the payloads of one device's period to a visitor, in short transactions and about 4 MiB of memory. */
final class PayloadScan {
    // A driver holds as many rows as it fetches at once, so large payloads are fetched apart from the small.
    private static final int SMALL_BYTES = 2048;
    private static final int SMALL_ROWS_PER_FETCH = 2000;
    private static final int LARGE_ROWS_PER_FETCH = 4;
    private static final int QUERIES_PER_TRANSACTION = 16;
    private static final long DONE = -1;

    private final HistoryQuery period;
    private final BiConsumer<HistoryCursor, byte[]> visitor;
    private long visited;

    private PayloadScan(HistoryQuery period, BiConsumer<HistoryCursor, byte[]> visitor) {
        this.period = period;
        this.visitor = visitor;
    }

    static void run(Database database, HistoryQuery period, BiConsumer<HistoryCursor, byte[]> visitor) {
        var scan = new PayloadScan(period, visitor);
        try {
            long bucket = 0;
            while (bucket != DONE) {
                bucket = scan.step(database, bucket);
            }
        } catch (VisitorFailure failure) {
            throw failure.thrown;
        }
    }

    /** Returns the bucket to go on from. */
    private long step(Database database, long fromBucket) {
        long visitedBefore = visited;
        return database.read(transaction -> {
            if (visited != visitedBefore) {
                throw new StorageException("the database broke off a scan of readings; try again");
            }
            DeviceBuckets buckets = new DeviceBuckets(transaction, period).from(fromBucket);
            for (int queries = 1; ; queries++) {
                List<Long> some = buckets.next();
                if (!some.isEmpty()) {
                    visit(transaction, READINGS.TIME_BUCKET.in(some));
                }
                if (some.size() < Chunks.IN_LIST) {
                    return DONE;
                }
                if (queries == QUERIES_PER_TRANSACTION) {
                    return some.get(some.size() - 1) + 1;
                }
            }
        });
    }

    private void visit(Transaction transaction, Condition inBuckets) throws SQLException {
        Condition small = READINGS.PAYLOAD_BYTES.le(DSL.inline(SMALL_BYTES));
        if (!visit(transaction, inBuckets, DSL.when(small, READINGS.PAYLOAD), SMALL_ROWS_PER_FETCH)) {
            visit(transaction, inBuckets.andNot(small), READINGS.PAYLOAD, LARGE_ROWS_PER_FETCH);
        }
    }

    /** Tells whether each row had its payload. */
    private boolean visit(Transaction transaction, Condition which, Field<byte[]> payload, int rowsPerFetch)
            throws SQLException {
        var query = transaction
                .sql()
                .select(READINGS.READING_TIME, READINGS.READING_NANOS, READINGS.POSITION, payload)
                .from(TimeBuckets.readingsByBucket(transaction))
                .where(which, ReadingRows.of(period))
                .fetchSize(rowsPerFetch);
        boolean all = true;
        try (ResultSet rows = query.fetchResultSet()) {
            while (rows.next()) {
                byte[] bytes = rows.getBytes(4);
                if (bytes == null) {
                    all = false;
                } else {
                    visit(
                            new HistoryCursor(rows.getLong(1), Math.max(rows.getInt(2), 0), rows.getLong(3), null),
                            bytes);
                }
            }
        }
        return all;
    }

    private void visit(HistoryCursor place, byte[] payload) {
        visited++;
        try {
            visitor.accept(place, payload);
        } catch (RuntimeException e) {
            throw new VisitorFailure(e);
        }
    }

    /** Carries the visitor's exception out of the transaction, which would take some kinds for a damaged store. */
    private static final class VisitorFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        final RuntimeException thrown;

        VisitorFailure(RuntimeException thrown) {
            this.thrown = thrown;
        }
    }
}
