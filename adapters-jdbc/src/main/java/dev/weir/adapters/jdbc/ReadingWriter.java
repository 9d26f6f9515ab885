package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.FEEDS;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * Stores messages if they are absent, and numbers them, in a transaction that holds the ledger's lock.
 *
 * <p>Each message is offered a position, and the identity index rejects the duplicates. That takes one search of the
 * index where selecting first would take two, and leaves gaps among the positions. Two kinds of duplicate
 * are found before that: a keyed message by {@link ReadingKeys}, and a resend of a reading whose time was stored in
 * whole milliseconds by {@link TruncatedTimes}.
 */
final class ReadingWriter {
    private static final List<Field<?>> COLUMNS = MessageColumns.after(
            READINGS, READINGS.POSITION, READINGS.TIMELINE, READINGS.TIME_BUCKET, READINGS.STORED_AT);

    private final Transaction transaction;
    private final TimeBuckets buckets;
    private final long timeline;
    private final long nowMs;
    private final List<Arrival> offered = new ArrayList<>();
    private final List<Quarantined> rejected = new ArrayList<>();
    private final Map<Long, Arrival> offeredFromSources = new HashMap<>();
    private long offeredPosition;

    private ReadingWriter(Transaction transaction, long timeline, long nowMs, long lastPosition) {
        this.timeline = timeline;
        this.transaction = transaction;
        this.buckets = TimeBuckets.of(transaction);
        this.nowMs = nowMs;
        this.offeredPosition = lastPosition;
    }

    /**
     * Commits the work with bulk inserts. If the database rejects a row, it retries on a slower path that finds which.
     */
    static <T> T inTransaction(Database database, Timelines timelines, Storing<T> work) {
        try {
            return inTransaction(database, timelines, work, false);
        } catch (StorageException e) {
            if (!(e.getCause() instanceof SQLException cause
                    && database.dialect().isRejection(cause))) {
                throw e;
            }
            return inTransaction(database, timelines, work, true);
        }
    }

    private static <T> T inTransaction(Database database, Timelines timelines, Storing<T> work, boolean withCare) {
        return database.write(transaction -> work.apply(
                transaction,
                (arrivals, nowMs) -> store(transaction, timelines, database.spanCache, arrivals, nowMs, withCare)));
    }

    private static Outcome store(
            Transaction transaction,
            Timelines timelines,
            SpanCache spans,
            List<Arrival> arrivals,
            long nowMs,
            boolean withCare)
            throws SQLException {
        if (arrivals.isEmpty()) {
            return new Outcome(Tally.ZERO, List.of(), List.of());
        }
        long lastPosition = lastPosition(transaction);
        Timelines.Timeline timeline = timelines.open(transaction, FeedName.READINGS);
        var writer = new ReadingWriter(transaction, timeline.id(), nowMs, lastPosition);
        if (withCare) {
            writer.insertByHalves(arrivals);
        } else {
            writer.insert(arrivals);
        }
        // Counted in the table, since drivers do not agree on what an update count means.
        var added = transaction
                .sql()
                .select(DSL.count(), DSL.max(READINGS.POSITION))
                .from(READINGS)
                .where(READINGS.POSITION.gt(lastPosition))
                .fetchSingle();
        int stored = added.value1();
        if (stored > 0) {
            timelines.extendFeed(transaction, timeline, added.value2());
            DeviceSpans.add(transaction, spans, writer.buckets, writer.offered, lastPosition, added.value2());
        }
        int duplicates = arrivals.size() - stored - writer.rejected.size();
        return new Outcome(
                new Tally(stored, duplicates, 0, 0, 0),
                writer.rejected,
                writer.storedFromSources(lastPosition, stored));
    }

    private List<Arrival> storedFromSources(long lastPosition, int stored) throws SQLException {
        if (!offeredFromSources.isEmpty() && stored < offeredPosition - lastPosition) {
            var taken = transaction
                    .sql()
                    .select(READINGS.POSITION)
                    .from(READINGS)
                    .where(READINGS.POSITION.gt(lastPosition));
            offeredFromSources.keySet().retainAll(new HashSet<>(MessageColumns.fetch(taken, row -> row.getLong(1))));
        }
        return List.copyOf(offeredFromSources.values());
    }

    /** Also looks at the table: a position that is taken would make a new reading look like a duplicate. */
    static long lastPosition(Transaction transaction) {
        var highest = DSL.field(DSL.select(DSL.max(READINGS.POSITION)).from(READINGS));
        var row = transaction
                .sql()
                .select(FEEDS.LAST_POSITION, highest)
                .from(FEEDS)
                .where(FEEDS.NAME.eq(FeedName.READINGS.value()))
                .fetchSingle();
        return Math.max(row.value1(), Objects.requireNonNullElse(row.value2(), 0L));
    }

    private void insert(List<Arrival> arrivals) throws SQLException {
        var insert = BulkInsert.absentInto(transaction, READINGS, COLUMNS);
        var used = new HashSet<Long>();
        for (Arrival arrival :
                TruncatedTimes.withoutCopies(transaction, buckets, ReadingKeys.claim(transaction, arrivals))) {
            Long bucket = buckets.bucketOf(arrival.readingTimeMs());
            used.add(bucket);
            offered.add(arrival);
            insert.add(MessageColumns.row(arrival, ++offeredPosition, timeline, bucket, nowMs));
            if (arrival.source() != null) {
                offeredFromSources.put(offeredPosition, arrival);
            }
        }
        insert.flush();
        TimeBuckets.note(transaction, used);
    }

    private void insertByHalves(List<Arrival> arrivals) throws SQLException {
        Connection connection = transaction.connection();
        Savepoint before = connection.setSavepoint();
        try {
            insert(arrivals);
        } catch (SQLException e) {
            if (!transaction.dialect().isRejection(e)) {
                throw e;
            }
            connection.rollback(before);
            if (arrivals.size() == 1) {
                String why = String.valueOf(Database.failure(e).getMessage());
                rejected.add(new Quarantined(arrivals.get(0), QuarantineReason.UNSTORABLE, why));
            } else {
                insertByHalves(arrivals.subList(0, arrivals.size() / 2));
                insertByHalves(arrivals.subList(arrivals.size() / 2, arrivals.size()));
            }
        }
        connection.releaseSavepoint(before);
    }

    /**
     * What became of the messages.
     *
     * @param tally the stored and the duplicates
     * @param rejected those that the database would not take, which are in neither count
     */
    record Outcome(Tally tally, List<Quarantined> rejected, List<Arrival> storedFromSources) {}

    /** Stores messages in the current transaction. */
    interface Store {
        Outcome ifAbsent(List<Arrival> arrivals, long nowMs) throws SQLException;
    }

    /** A transaction that stores messages. */
    interface Storing<T> {
        T apply(Transaction transaction, Store store) throws SQLException;
    }
}
