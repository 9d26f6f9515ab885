package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.KEY_GENERATIONS;
import static dev.weir.adapters.jdbc.schema.Tables.LATER_KEYS;
import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.READING_KEYS;

import dev.weir.domain.message.Fingerprint;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record1;
import org.jooq.SelectConditionStep;
import org.jooq.Table;

/**
 * The keys that were stored in one stretch of time. Only the youngest generation takes new ones. The others are closed:
 * they lose keys but never gain one, so a filter that is built from them stays true.
 *
 * @param partCount of its filter; 0 while it is young
 * @param stamp names the filter's contents
 */
record KeyGeneration(int number, int partCount, int partsBuilt, long stamp) {
    /** Returns the closed ones that are left, the oldest first, and then the young one. */
    static List<KeyGeneration> all(Transaction transaction) {
        int young = Ledger.get(transaction, LEDGER.KEY_GENERATION);
        var all = new ArrayList<KeyGeneration>();
        if (young > 0) {
            transaction
                    .sql()
                    .select(
                            KEY_GENERATIONS.GENERATION,
                            KEY_GENERATIONS.PART_COUNT,
                            KEY_GENERATIONS.PARTS_BUILT,
                            KEY_GENERATIONS.STAMP)
                    .from(KEY_GENERATIONS)
                    .orderBy(KEY_GENERATIONS.GENERATION)
                    .forEach(row -> all.add(new KeyGeneration(row.value1(), row.value2(), row.value3(), row.value4())));
        }
        all.add(new KeyGeneration(young, 0, 0, Stamps.NONE));
        return all;
    }

    boolean hasFilter() {
        return partCount > 0 && partsBuilt == partCount;
    }

    /** Returns those of the keys that it may have. It is fastest if they are sorted. */
    List<Fingerprint> candidates(Transaction transaction, Collection<Fingerprint> keys) {
        if (!hasFilter()) {
            return List.copyOf(keys);
        }
        var candidates = new ArrayList<Fingerprint>();
        KeyFilter filter = null;
        int lastPart = -1;
        for (Fingerprint key : keys) {
            int part = KeyFilter.partOf(key, partCount);
            if (filter == null || part != lastPart) {
                filter = transaction.keyFilters().get(transaction, this, part);
                lastPart = part;
            }
            if (filter.mayHave(key)) {
                candidates.add(key);
            }
        }
        return candidates;
    }

    /** Returns those of the keys that it has. */
    List<Fingerprint> find(Transaction transaction, Collection<Fingerprint> keys) throws SQLException {
        var found = new ArrayList<Fingerprint>();
        for (List<Fingerprint> chunk : Chunks.of(candidates(transaction, keys))) {
            found.addAll(MessageColumns.fetch(select(transaction, among(chunk)), KeyGeneration::keyOf));
        }
        return found;
    }

    void insert(Transaction transaction, Collection<Fingerprint> keys) throws SQLException {
        var insert = BulkInsert.into(transaction, table(), List.of(column()));
        for (Fingerprint key : keys) {
            insert.add((Object) stored(key));
        }
        insert.flush();
    }

    void delete(Transaction transaction, Collection<Fingerprint> keys) {
        for (List<Fingerprint> chunk : Chunks.of(candidates(transaction, keys))) {
            transaction.sql().deleteFrom(table()).where(among(chunk)).execute();
        }
    }

    /** Returns its key that has so many below it, unless it has no more than that. */
    Optional<Fingerprint> keyAt(Transaction transaction, int index) throws SQLException {
        var query = select(transaction, inParts(0, 1, 1)).orderBy(column()).limit(index, 1);
        return MessageColumns.fetch(query, KeyGeneration::keyOf).stream().findFirst();
    }

    /** Passes on its keys in the filter's parts from the first given up to, but without, the second. */
    void scan(Transaction transaction, int fromPart, int toPart, Consumer<Fingerprint> action) throws SQLException {
        var query = select(transaction, inParts(fromPart, toPart, partCount));
        try (ResultSet rows = query.fetchSize(KeyFilter.KEYS).fetchResultSet()) {
            while (rows.next()) {
                action.accept(keyOf(rows));
            }
        }
    }

    private SelectConditionStep<Record1<byte[]>> select(Transaction transaction, Condition which) {
        return transaction.sql().select(column()).from(table()).where(which);
    }

    private Condition among(List<Fingerprint> keys) {
        return column().in(keys.stream().map(this::stored).toList());
    }

    private Condition inParts(int from, int to, int parts) {
        return column().between(stored(KeyFilter.firstKeyOf(from, parts)), stored(KeyFilter.lastKeyOf(to - 1, parts)));
    }

    /** The first generation has a table of its own, and no prefix, so that an upgrade need not move its keys. */
    private Table<?> table() {
        return number == 0 ? READING_KEYS : LATER_KEYS;
    }

    private Field<byte[]> column() {
        return number == 0 ? READING_KEYS.KEY_HASH : LATER_KEYS.KEY_HASH;
    }

    /** Were the number a column, PostgreSQL would scan all of a generation that its statistics do not know yet. */
    private byte[] stored(Fingerprint key) {
        return number == 0
                ? key.toBytes()
                : ByteBuffer.allocate(Integer.BYTES + Fingerprint.BYTES)
                        .putInt(number)
                        .put(key.toBytes())
                        .array();
    }

    private static Fingerprint keyOf(ResultSet row) throws SQLException {
        byte[] stored = row.getBytes(1);
        return Fingerprint.fromBytes(Arrays.copyOfRange(stored, stored.length - Fingerprint.BYTES, stored.length));
    }
}
