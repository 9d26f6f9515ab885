package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.DEVICE_SPANS;
import static dev.weir.adapters.jdbc.schema.Tables.TIME_SPANS;
import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Row2;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Sets bits in one level of {@code device_spans}, and writes only the rows that change. It is used once, in a
 * transaction that holds the ledger's lock.
 */
final class SpanWriter {
    /** The stamp of a span that has lost its readings. */
    static final long UNUSED = Stamps.NONE;

    private final Transaction transaction;
    private final SpanLevel level;
    private final SpanCache cache;
    private final Map<Long, Span> spans = new TreeMap<>();

    SpanWriter(Transaction transaction, SpanLevel level, SpanCache cache) {
        this.transaction = transaction;
        this.level = level;
        this.cache = cache;
    }

    void add(String device, long bucket) {
        spans.computeIfAbsent(level.spanOf(bucket), Span::new)
                .wanted
                .merge(device, level.bitOf(bucket), (a, b) -> a | b);
    }

    /** @param onNewRow takes the device and first bucket of each row that is inserted */
    void write(ObjLongConsumer<String> onNewRow) throws SQLException {
        readStamps();
        readUncachedRows();
        var insert = BulkInsert.into(transaction, DEVICE_SPANS, List.of(DEVICE_SPANS.fields()));
        try (PreparedStatement update = transaction.connection().prepareStatement(updateSql())) {
            for (Span span : spans.values()) {
                write(span, insert, update, onNewRow);
            }
            update.executeBatch();
        }
        insert.flush();
        writeStamps();
    }

    /** Gives the spans a new stamp, unless they are unused, and so tells each cache that their rows have changed. */
    static void renewStamps(Transaction transaction, SpanLevel level, Collection<Long> spans) {
        setStamps(transaction, level.spans().and(TIME_SPANS.STAMP.ne(UNUSED)), spans, Stamps.next());
    }

    static void setStamps(Transaction transaction, Condition which, Collection<Long> spans, long stamp) {
        for (List<Long> chunk : Chunks.of(spans)) {
            transaction
                    .sql()
                    .update(TIME_SPANS)
                    .set(TIME_SPANS.STAMP, stamp)
                    .where(which, TIME_SPANS.SPAN.in(chunk))
                    .execute();
        }
    }

    /** Finds the spans that exist, and drops from each what the cache shows to be stored. */
    private void readStamps() {
        for (List<Long> chunk : Chunks.of(spans.keySet())) {
            for (var row : transaction
                    .sql()
                    .select(TIME_SPANS.SPAN, TIME_SPANS.STAMP)
                    .from(TIME_SPANS)
                    .where(level.spans(), TIME_SPANS.SPAN.in(chunk))
                    .fetch()) {
                Span span = span(row.value1());
                span.exists = true;
                span.stamp = row.value2();
                span.cached = cache.take(span.number, span.stamp);
                span.wanted.entrySet().removeIf(bits -> (bits.getValue() & ~span.cached.parts(bits.getKey())) == 0);
            }
        }
    }

    private void readUncachedRows() throws SQLException {
        var keys = new ArrayList<Row2<Long, String>>();
        for (Span span : spans.values()) {
            span.wanted.keySet().stream()
                    .filter(device -> span.exists && span.cached.parts(device) == 0)
                    .forEach(device -> keys.add(DSL.row(span.number, device)));
        }
        for (List<Row2<Long, String>> chunk : Chunks.of(keys)) {
            readRows(chunk);
        }
    }

    /**
     * A scalar subquery is one seek for each key. Given a list of devices, PostgreSQL reads all of a span that its
     * statistics take for empty, as they do a new one.
     */
    @SuppressWarnings({"unchecked", "rawtypes"}) // jOOQ takes the rows as an array.
    private void readRows(List<Row2<Long, String>> keys) throws SQLException {
        Table<?> wanted = DSL.values(keys.toArray(Row2[]::new)).as("wanted", "wanted_span", "wanted_device");
        Field<Long> number = DSL.field(DSL.name("wanted_span"), Long.class);
        Field<String> device = DSL.field(DSL.name("wanted_device"), String.class);
        Field<Integer> parts = DSL.field(DSL.select(DEVICE_SPANS.PARTS)
                .from(DEVICE_SPANS)
                .where(level.rows(), DEVICE_SPANS.SPAN.eq(number), DEVICE_SPANS.DEVICE.eq(device)));
        try (ResultSet rows =
                transaction.sql().select(number, device, parts).from(wanted).fetchResultSet()) {
            while (rows.next()) {
                span(rows.getLong(1)).read.put(rows.getString(2), rows.getInt(3));
            }
        }
    }

    private String updateSql() {
        return transaction
                .sql()
                .update(DEVICE_SPANS)
                .set(DEVICE_SPANS.PARTS, 0)
                .where(level.rows(), DEVICE_SPANS.SPAN.eq(0L), DEVICE_SPANS.DEVICE.eq(""))
                .getSQL();
    }

    private void write(Span span, BulkInsert insert, PreparedStatement update, ObjLongConsumer<String> onNewRow)
            throws SQLException {
        // In the order of the key, so that neighbours share its pages.
        for (Map.Entry<String, Integer> wanted : new TreeMap<>(span.wanted).entrySet()) {
            String device = wanted.getKey();
            int before = span.read.getOrDefault(device, span.cached.parts(device));
            int after = level.withLikelyParts(before | wanted.getValue());
            if (before == 0) {
                insert.add(level.code, span.number, device, after);
                onNewRow.accept(device, level.firstBucket(span.number));
            } else if (after != before) {
                update.setInt(1, after);
                update.setInt(2, level.code);
                update.setLong(3, span.number);
                update.setString(4, device);
                update.addBatch();
            }
            span.changed |= after != before;
            span.cached.remember(device, after);
        }
    }

    private void writeStamps() throws SQLException {
        long stamp = Stamps.next();
        var insert = BulkInsert.into(transaction, TIME_SPANS, List.of(TIME_SPANS.fields()));
        var renewed = new ArrayList<Long>();
        for (Span span : spans.values()) {
            boolean stale = span.changed || span.stamp == UNUSED;
            if (!span.exists) {
                insert.add(level.code, span.number, stamp);
            } else if (stale) {
                renewed.add(span.number);
            }
            cache.put(span.number, stale ? stamp : span.stamp, span.cached);
        }
        insert.flush();
        setStamps(transaction, level.spans(), renewed, stamp);
    }

    private Span span(long number) {
        return requireNonNull(spans.get(number));
    }

    /** One span, with the devices' bits that must be set and those that were read from the table. */
    private static final class Span {
        final long number;
        final Map<String, Integer> wanted = new HashMap<>();
        final Map<String, Integer> read = new HashMap<>();
        SpanCache.Rows cached = new SpanCache.Rows();
        boolean exists;
        boolean changed;
        long stamp = UNUSED;

        Span(long number) {
            this.number = number;
        }
    }
}
