package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LATEST;
import static dev.weir.adapters.jdbc.schema.Tables.LATEST_CURSOR;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.LatestCandidate;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.ResultQuery;
import org.jooq.SelectLimitStep;

final class JdbcLatest implements LatestReadings {
    private static final List<Field<?>> COLUMNS =
            MessageColumns.after(LATEST, LATEST.POSITION, LATEST.TIMELINE, LATEST.APPENDED_AT, LATEST.RANK_POSITION);
    private static final int OWN_COLUMNS = 4;

    private final Database database;
    private final Timelines timelines;

    JdbcLatest(Database database, Timelines timelines) {
        this.database = database;
        this.timelines = timelines;
    }

    @Override
    public long cursor() {
        return database.read(transaction -> transaction
                .sql()
                .select(LATEST_CURSOR.POSITION)
                .from(LATEST_CURSOR)
                .fetchSingle()
                .value1());
    }

    @Override
    public List<LatestCandidate> readingsAfter(long position, int limit) {
        return database.read(transaction ->
                candidates(readings(transaction, READINGS.POSITION.gt(position)).limit(limit)));
    }

    /** Returns the matching readings, in the order of their positions. */
    static List<LatestCandidate> candidates(Transaction transaction, Condition which) throws SQLException {
        return candidates(readings(transaction, which));
    }

    private static SelectLimitStep<?> readings(Transaction transaction, Condition which) {
        return transaction
                .sql()
                .select(
                        READINGS.DEVICE,
                        READINGS.POSITION,
                        READINGS.READING_TIME,
                        READINGS.READING_NANOS,
                        READINGS.HAS_CLOCK,
                        READINGS.RECEIVED_AT,
                        READINGS.STORED_AT)
                .from(READINGS)
                .where(which)
                .orderBy(READINGS.POSITION);
    }

    private static List<LatestCandidate> candidates(ResultQuery<?> query) throws SQLException {
        return MessageColumns.fetch(query, row -> {
            DeviceId device = DeviceId.of(row.getString(1));
            long receivedAtMs = row.getLong(6);
            return row.wasNull()
                    ? LatestCandidate.ofErasure(device, row.getLong(2))
                    : new LatestCandidate(
                            device, row.getLong(2), MessageColumns.deviceTime(row, 3), receivedAtMs, row.getLong(7));
        });
    }

    @Override
    public void publish(List<LatestCandidate> candidates, long cursor, long nowMs, Fence fence) {
        JdbcLeases.update(database, fence, transaction -> {
            long lastPosition = FeedRows.lock(transaction, FeedName.LATEST).lastPosition();
            Timelines.Timeline timeline = timelines.open(transaction, FeedName.LATEST);
            long position = lastPosition;
            for (List<LatestCandidate> chunk : Chunks.of(candidates)) {
                position = copy(transaction, winners(transaction, chunk), position, timeline.id(), nowMs);
            }
            if (position > lastPosition) {
                timelines.extendFeed(transaction, timeline, position);
            }
            transaction
                    .sql()
                    .update(LATEST_CURSOR)
                    .set(LATEST_CURSOR.POSITION, cursor)
                    .where(LATEST_CURSOR.POSITION.lt(cursor))
                    .execute();
        });
    }

    /** Returns the positions of the candidates that replace their devices' entries. */
    private static NavigableSet<Long> winners(Transaction transaction, List<LatestCandidate> candidates)
            throws SQLException {
        List<DeviceId> devices =
                candidates.stream().map(LatestCandidate::device).toList();
        Map<DeviceId, LatestCandidate> held = entries(transaction, devices);
        Map<DeviceId, Erasure> erasures = JdbcErasures.markers(transaction, devices);
        var winners = new TreeSet<Long>();
        for (LatestCandidate candidate : candidates) {
            LatestCandidate entry = held.get(candidate.device());
            if ((entry == null || candidate.replaces(entry)) && !isErased(candidate, erasures)) {
                winners.add(candidate.position());
            }
        }
        return winners;
    }

    private static Map<DeviceId, LatestCandidate> entries(Transaction transaction, List<DeviceId> devices)
            throws SQLException {
        var entries = transaction
                .sql()
                .select(
                        LATEST.DEVICE,
                        LATEST.RANK_POSITION,
                        LATEST.READING_TIME,
                        LATEST.READING_NANOS,
                        LATEST.HAS_CLOCK,
                        LATEST.RECEIVED_AT,
                        LATEST.APPENDED_AT)
                .from(LATEST)
                .where(LATEST.DEVICE.in(devices.stream().map(DeviceId::value).toList()));
        return candidates(entries).stream().collect(Collectors.toMap(LatestCandidate::device, entry -> entry));
    }

    static boolean isErased(LatestCandidate reading, Map<DeviceId, Erasure> erasures) {
        return Erasure.hides(
                erasures, reading.device(), reading.position(), reading.deviceTime(), reading.receivedAtMs());
    }

    /**
     * Gives a device the entry that it would have without the readings that its marker hides. An entry that is not
     * hidden may be replaced too, by a reading that lost to a hidden one in a round that is yet to be published. The feed
     * must be locked.
     */
    static void reconsider(Transaction transaction, Timelines timelines, NewestReading newest, long nowMs)
            throws SQLException {
        DeviceId device = newest.without().device();
        LatestCandidate best = newest.found();
        LatestCandidate entry = entries(transaction, List.of(device)).get(device);
        boolean erased = entry != null
                && !entry.equals(LatestCandidate.ofErasure(device, entry.position()))
                && isErased(entry, JdbcErasures.markers(transaction, List.of(device)));
        if (best != null && (entry == null || erased || best.replaces(entry))) {
            Timelines.Timeline timeline = timelines.open(transaction, FeedName.LATEST);
            long lastPosition = FeedRows.describe(transaction, FeedName.LATEST).lastPosition();
            var winner = new TreeSet<>(Set.of(best.position()));
            timelines.extendFeed(transaction, timeline, copy(transaction, winner, lastPosition, timeline.id(), nowMs));
        } else if (erased) {
            erase(transaction, timelines, device, newest.searchedTo(), nowMs);
        }
    }

    /** Replaces entries by the readings that are still stored, a page at a time, and returns the last position. */
    private static long copy(
            Transaction transaction, NavigableSet<Long> winners, long lastPosition, long timeline, long nowMs)
            throws SQLException {
        long position = lastPosition;
        while (!winners.isEmpty()) {
            List<Reading> readings = ReadingRows.page(transaction, READINGS.POSITION.in(winners), PageLimit.FULL);
            if (readings.isEmpty()) {
                // Where each query sees the newest rows, retention may have taken just this page.
                if (transaction.sql().fetchCount(READINGS, READINGS.POSITION.in(winners)) > 0) {
                    continue;
                }
                break;
            }
            delete(
                    transaction,
                    readings.stream()
                            .map(reading -> reading.message().device().value())
                            .toList());
            var insert = BulkInsert.into(transaction, LATEST, COLUMNS);
            for (Reading reading : readings) {
                var arrival = new Arrival(reading.message(), reading.receivedAtMs(), true);
                insert.add(MessageColumns.row(arrival, ++position, timeline, nowMs, reading.position()));
            }
            insert.flush();
            winners.headSet(readings.get(readings.size() - 1).position(), true).clear();
        }
        return position;
    }

    /** Replaces the device's entry by a tombstone for the readings up to {@code erasedTo}. The feed must be locked. */
    static void erase(Transaction transaction, Timelines timelines, DeviceId device, long erasedTo, long nowMs) {
        Timelines.Timeline timeline = timelines.open(transaction, FeedName.LATEST);
        long position = FeedRows.describe(transaction, FeedName.LATEST).lastPosition() + 1;
        delete(transaction, List.of(device.value()));
        transaction
                .sql()
                .insertInto(LATEST)
                .set(LATEST.POSITION, position)
                .set(LATEST.APPENDED_AT, nowMs)
                .set(LATEST.RANK_POSITION, erasedTo)
                .set(LATEST.TIMELINE, timeline.id())
                .set(LATEST.DEVICE, device.value())
                .set(LATEST.PAYLOAD_BYTES, 0)
                .execute();
        timelines.extendFeed(transaction, timeline, position);
    }

    private static void delete(Transaction transaction, List<String> devices) {
        transaction.sql().deleteFrom(LATEST).where(LATEST.DEVICE.in(devices)).execute();
    }

    static List<Entry> fetch(Transaction transaction, Condition which) throws SQLException {
        var query = transaction.sql().select(COLUMNS).from(LATEST).where(which).orderBy(LATEST.POSITION);
        return MessageColumns.fetch(
                query, row -> new Entry(row.getLong(1), row.getLong(2), row.getLong(3), content(row)));
    }

    private static Content content(ResultSet row) throws SQLException {
        if (row.getString(LATEST.MEDIA_TYPE.getName()) == null) {
            return new Content.Erased(Content.OfReading.TYPE, DeviceId.of(row.getString(LATEST.DEVICE.getName())));
        }
        Arrival arrival = MessageColumns.arrival(row, OWN_COLUMNS);
        return new Content.OfReading(arrival.message(), arrival.receivedAtMs());
    }
}
