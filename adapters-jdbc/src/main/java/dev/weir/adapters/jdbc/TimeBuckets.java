package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;
import static dev.weir.adapters.jdbc.schema.Tables.TIME_BUCKETS;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * The time buckets that are the identity index's first column, so that inserts stay within a small part of it however
 * long the history.
 *
 * @param widthMs stored with the data, which depends on it
 */
record TimeBuckets(long widthMs) {
    // Times before 1970 or after 2106 share the outermost buckets, or a broken clock could make any number of them.
    private static final long LAST_DISTINCT_MS = 1000L << 32;

    static TimeBuckets of(Transaction transaction) {
        return new TimeBuckets(Ledger.get(transaction, LEDGER.BUCKET_MS));
    }

    long bucketOf(long timeMs) {
        return Math.max(0, Math.min(timeMs, LAST_DISTINCT_MS)) / widthMs;
    }

    static void note(Transaction transaction, Set<Long> buckets) throws SQLException {
        var insert = BulkInsert.absentInto(
                transaction, TIME_BUCKETS, List.of(TIME_BUCKETS.TIME_BUCKET, TIME_BUCKETS.HAS_CUT_TIMES));
        for (long bucket : buckets) {
            insert.add(bucket, false);
        }
        insert.flush();
    }

    /** Notes the buckets as ones that may hold a reading whose time was truncated. */
    static void noteCutTimes(Transaction transaction, Set<Long> buckets) throws SQLException {
        note(transaction, buckets);
        for (List<Long> chunk : Chunks.of(buckets)) {
            transaction
                    .sql()
                    .update(TIME_BUCKETS)
                    .set(TIME_BUCKETS.HAS_CUT_TIMES, true)
                    .where(TIME_BUCKETS.TIME_BUCKET.in(chunk))
                    .execute();
        }
    }

    static List<Long> withCutTimes(Transaction transaction, Set<Long> buckets) {
        var found = new ArrayList<Long>();
        for (List<Long> chunk : Chunks.of(buckets)) {
            found.addAll(transaction
                    .sql()
                    .select(TIME_BUCKETS.TIME_BUCKET)
                    .from(TIME_BUCKETS)
                    .where(TIME_BUCKETS.TIME_BUCKET.in(chunk), TIME_BUCKETS.HAS_CUT_TIMES.eq(true))
                    .fetch(TIME_BUCKETS.TIME_BUCKET));
        }
        return found;
    }

    /** Deletes those of the buckets that hold no reading. */
    static void forgetEmpty(Transaction transaction, Set<Long> buckets) {
        // Not NOT EXISTS, which MariaDB may answer by reading the whole index.
        var anyReading = DSL.field(DSL.select(READINGS.POSITION)
                .from(readingsByBucket(transaction))
                .where(READINGS.TIME_BUCKET.eq(TIME_BUCKETS.TIME_BUCKET))
                .limit(DSL.inline(1)));
        transaction
                .sql()
                .deleteFrom(TIME_BUCKETS)
                .where(TIME_BUCKETS.TIME_BUCKET.in(buckets), anyReading.isNull())
                .execute();
    }

    /** Returns the first buckets in the range that hold a reading: as many as one query should seek. */
    static List<Long> inUse(Transaction transaction, long first, long last, boolean descending) {
        return transaction
                .sql()
                .select(TIME_BUCKETS.TIME_BUCKET)
                .from(TIME_BUCKETS)
                .where(TIME_BUCKETS.TIME_BUCKET.between(first, last))
                .orderBy(descending ? TIME_BUCKETS.TIME_BUCKET.desc() : TIME_BUCKETS.TIME_BUCKET.asc())
                .limit(Chunks.IN_LIST)
                .fetch(TIME_BUCKETS.TIME_BUCKET);
    }

    /** Returns the readings table for a query by bucket. MariaDB's estimates could make it scan the whole table. */
    static Table<?> readingsByBucket(Transaction transaction) {
        return transaction.usingIndex(READINGS, "readings_identity");
    }
}
