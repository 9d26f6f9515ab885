package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.KEY_GENERATIONS;
import static dev.weir.adapters.jdbc.schema.Tables.LATER_KEYS;
import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.READING_KEYS;

import dev.weir.domain.message.Fingerprint;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record1;
import org.jooq.SelectConditionStep;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * The keys that were stored in one stretch of time. Only the youngest generation takes new ones. The others are closed:
 * they lose keys but never gain one, so a filter that is built from them stays true.
 *
 * @param partCount of its filter; 0 while it is young
 * @param stamp names the filter's contents
 */
record KeyGeneration(int number, int partCount, int partsBuilt, long stamp) {
    static KeyGeneration young(Transaction transaction) {
        int number = transaction
                .sql()
                .select(LEDGER.KEY_GENERATION)
                .from(LEDGER)
                .fetchSingle()
                .value1();
        return new KeyGeneration(number, 0, 0, 0);
    }

    /** Returns the closed ones that are left, the oldest first, and then the young one. */
    static List<KeyGeneration> all(Transaction transaction) {
        KeyGeneration young = young(transaction);
        var all = new ArrayList<KeyGeneration>();
        if (young.number > 0) {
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
        all.add(young);
        return all;
    }

    boolean isClosed() {
        return partCount > 0;
    }

    boolean hasFilter() {
        return isClosed() && partsBuilt == partCount;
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
            found.addAll(MessageColumns.fetch(
                    keys(transaction).and(among(chunk)), row -> Fingerprint.fromBytes(row.getBytes(1))));
        }
        return found;
    }

    void insert(Transaction transaction, Collection<Fingerprint> keys) throws SQLException {
        var insert = BulkInsert.into(transaction, table(), List.of(table().fields()));
        for (Fingerprint key : keys) {
            insert.add(number == 0 ? new Object[] {key.toBytes()} : new Object[] {number, key.toBytes()});
        }
        insert.flush();
    }

    void delete(Transaction transaction, Collection<Fingerprint> keys) {
        for (List<Fingerprint> chunk : Chunks.of(candidates(transaction, keys))) {
            transaction.sql().deleteFrom(table()).where(rows(), among(chunk)).execute();
        }
    }

    /** Selects all its keys. */
    SelectConditionStep<Record1<byte[]>> keys(Transaction transaction) {
        return transaction.sql().select(hash()).from(table()).where(rows());
    }

    Field<byte[]> hash() {
        return number == 0 ? READING_KEYS.KEY_HASH : LATER_KEYS.KEY_HASH;
    }

    /** The first generation has a table of its own, so that an upgrade need not move its keys. */
    private Table<?> table() {
        return number == 0 ? READING_KEYS : LATER_KEYS;
    }

    private Condition rows() {
        return number == 0 ? DSL.noCondition() : LATER_KEYS.GENERATION.eq(number);
    }

    private Condition among(List<Fingerprint> keys) {
        return hash().in(keys.stream().map(Fingerprint::toBytes).toList());
    }
}
