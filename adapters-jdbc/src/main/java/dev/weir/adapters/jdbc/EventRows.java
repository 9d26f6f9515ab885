package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.EVENTS;
import static dev.weir.adapters.jdbc.schema.Tables.EVENT_KEYS;

import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.Payload;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;

/** The entries of the feeds that are not built in, and their deduplication keys. */
final class EventRows {
    private static final List<Field<?>> COLUMNS = List.of(
            EVENTS.FEED,
            EVENTS.POSITION,
            EVENTS.APPENDED_AT,
            EVENTS.SOURCE,
            EVENTS.EVENT_ID,
            EVENTS.TYPE,
            EVENTS.SUBJECT,
            EVENTS.TOMBSTONE,
            EVENTS.MEDIA_TYPE,
            EVENTS.PAYLOAD_BYTES,
            EVENTS.ATTRIBUTES,
            EVENTS.PAYLOAD,
            EVENTS.TIMELINE);
    private static final List<Field<?>> KEY_COLUMNS =
            List.of(EVENT_KEYS.FEED, EVENT_KEYS.KEY_HASH, EVENT_KEYS.APPENDED_AT);

    private EventRows() {}

    static Condition of(FeedName name) {
        return EVENTS.FEED.eq(name.value());
    }

    /** Returns the table for a query by several subjects. Either database could choose to scan the whole feed. */
    static Table<?> bySubject(Transaction transaction) {
        return transaction.usingIndex(EVENTS, "events_subject");
    }

    /** Returns the first copy of each event that the feed has not seen, and stores its key. The feed must be locked. */
    static Collection<Event> claim(Transaction transaction, FeedName name, List<Event> events, long nowMs)
            throws SQLException {
        var unknown = new LinkedHashMap<Fingerprint, Event>();
        events.forEach(event -> unknown.putIfAbsent(event.fingerprint(), event));
        for (List<Fingerprint> keys : Chunks.of(unknown.keySet())) {
            transaction
                    .sql()
                    .select(EVENT_KEYS.KEY_HASH)
                    .from(EVENT_KEYS)
                    .where(EVENT_KEYS.FEED.eq(name.value()))
                    .and(EVENT_KEYS.KEY_HASH.in(
                            keys.stream().map(Fingerprint::toBytes).toList()))
                    .forEach(known -> unknown.remove(Fingerprint.fromBytes(known.value1())));
        }
        var insert = BulkInsert.into(transaction, EVENT_KEYS, KEY_COLUMNS);
        for (Fingerprint key : unknown.keySet()) {
            insert.add(name.value(), key.toBytes(), nowMs);
        }
        insert.flush();
        return unknown.values();
    }

    /** Adds the events at the feed's end, and returns the last position. */
    static long insert(Transaction transaction, Feed feed, long timeline, Collection<Event> events, long nowMs)
            throws SQLException {
        long position = feed.lastPosition();
        var insert = BulkInsert.into(transaction, EVENTS, COLUMNS);
        for (Event event : events) {
            Payload data = event.data();
            insert.add(
                    feed.name().value(),
                    ++position,
                    nowMs,
                    event.source(),
                    event.id(),
                    event.type(),
                    event.subject(),
                    event.isTombstone(),
                    data == null ? null : data.mediaType(),
                    event.size(),
                    MessageColumns.json(event.attributes()),
                    data == null ? null : data.sharedBytes(),
                    timeline);
        }
        insert.flush();
        return position;
    }

    static List<Entry> fetch(Transaction transaction, Condition which) throws SQLException {
        var query = transaction.sql().select(COLUMNS).from(EVENTS).where(which).orderBy(EVENTS.POSITION);
        return MessageColumns.fetch(query, row -> {
            String mediaType = row.getString(9);
            var event = new Event(
                    row.getString(4),
                    row.getString(5),
                    row.getString(6),
                    row.getString(7),
                    row.getBoolean(8),
                    mediaType == null ? null : Payload.sharing(mediaType, row.getBytes(12)),
                    MessageColumns.attributes(row.getString(11)));
            return new Entry(row.getLong(2), row.getLong(13), row.getLong(3), event);
        });
    }
}
