package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.FEEDS;
import static dev.weir.adapters.jdbc.schema.Tables.FEED_OUTBOX;

import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.feed.OutboxStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * Drains the outbox. It keeps no high-water mark, since ids commit out of order: each pass begins at the lowest id that
 * is left. It reads without locks and deletes by key, so it never touches a row or a gap of an open host transaction.
 */
final class JdbcOutbox implements OutboxQueue {

    private static final int PASS_ROWS = 2000;
    private static final int PASS_BYTES = 2 * 1024 * 1024;

    // DSL.exists has another signature in jOOQ 3.21, which a host may impose.
    private static final Field<Boolean> FEED_EXISTS = DSL.field(DSL.condition(
            "exists ({0})",
            DSL.selectOne()
                    .from(FEEDS)
                    .where(FEEDS.NAME.eq(FEED_OUTBOX.FEED))
                    .and(FEED_OUTBOX.STATE_FEED.eq(DSL.field(FEEDS.RETENTION_MS.isNull())))));

    private final Database database;
    private final JdbcFeeds feeds;

    JdbcOutbox(Database database, JdbcFeeds feeds) {
        this.database = database;
        this.feeds = feeds;
    }

    @Override
    public Map<FeedName, Integer> publish(long nowMs) {
        var published = new LinkedHashMap<FeedName, Integer>();
        database.read(JdbcOutbox::oldest)
                .forEach((name, head) ->
                        published.put(name, database.write(transaction -> move(transaction, name, head, nowMs))));
        return published;
    }

    /** Shares one pass among the feeds that have the oldest rows. */
    private static Map<FeedName, Head> oldest(Transaction transaction) throws SQLException {
        var query = transaction
                .sql()
                .select(FEED_OUTBOX.ID, FEED_OUTBOX.FEED, FEED_OUTBOX.BYTE_COUNT)
                .from(FEED_OUTBOX)
                // As a value, the subquery cannot become a join that would sort the whole table.
                .where(DSL.when(FEED_EXISTS, DSL.inline(1)).isNotNull())
                .orderBy(FEED_OUTBOX.ID)
                .limit(DSL.inline(PASS_ROWS));
        var heads = new LinkedHashMap<FeedName, Head>();
        try (ResultSet rows = query.fetchResultSet()) {
            for (long bytes = 0; bytes < PASS_BYTES && rows.next(); bytes += rows.getInt(3)) {
                heads.merge(FeedName.of(rows.getString(2)), new Head(1, rows.getLong(1)), Head::followedBy);
            }
        }
        return heads;
    }

    /** The rows are read anew under the feed's lock, as another node may have taken them, or earlier ones committed. */
    private int move(Transaction transaction, FeedName name, Head head, long nowMs) throws SQLException {
        Feed feed = FeedRows.lock(transaction, name);
        var query = transaction
                .sql()
                .select(FEED_OUTBOX.ID, FEED_OUTBOX.EVENTS)
                .from(FEED_OUTBOX)
                .where(FEED_OUTBOX.ID.le(head.lastId), FEED_OUTBOX.FEED.eq(name.value()))
                .and(FEED_OUTBOX.STATE_FEED.eq(feed.kind() == FeedKind.STATE))
                .orderBy(FEED_OUTBOX.ID)
                .limit(head.rows);
        List<Row> rows =
                MessageColumns.fetch(query, row -> new Row(row.getLong(1), OutboxFormat.decode(row.getBytes(2))));
        List<Event> events = rows.stream().flatMap(row -> row.events.stream()).toList();
        feeds.append(transaction, feed, events, nowMs);
        transaction
                .dialect()
                .deleteById(
                        transaction, FEED_OUTBOX.ID, rows.stream().map(Row::id).toList());
        return events.size();
    }

    @Override
    public OutboxStatus status(long nowMs) {
        return database.read(transaction -> {
            long events = 0;
            long oldestMs = nowMs;
            var missing = new HashSet<FeedName>();
            for (var feed : transaction
                    .sql()
                    .select(
                            FEED_OUTBOX.FEED,
                            DSL.sum(FEED_OUTBOX.EVENT_COUNT),
                            DSL.min(FEED_OUTBOX.QUEUED_AT),
                            FEED_EXISTS)
                    .from(FEED_OUTBOX)
                    .groupBy(FEED_OUTBOX.FEED, FEED_OUTBOX.STATE_FEED)
                    .fetch()) {
                events += feed.value2().longValue();
                oldestMs = Math.min(oldestMs, feed.value3());
                if (!feed.value4()) {
                    missing.add(FeedName.of(feed.value1()));
                }
            }
            return new OutboxStatus(events, Duration.ofMillis(nowMs - oldestMs), missing);
        });
    }

    /** The leading rows of one feed. */
    private record Head(int rows, long lastId) {
        Head followedBy(Head next) {
            return new Head(rows + next.rows, next.lastId);
        }
    }

    private record Row(long id, List<Event> events) {}
}
