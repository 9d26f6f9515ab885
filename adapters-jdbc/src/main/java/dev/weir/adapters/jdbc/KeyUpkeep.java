package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.KEY_FILTERS;
import static dev.weir.adapters.jdbc.schema.Tables.KEY_GENERATIONS;
import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;

import dev.weir.domain.lease.Fence;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Closes the young generation of keys once it is large, builds its filter, and drops the generations that have lost all
 * their keys. Only speed depends on it. Where another filter would not fit in memory, the young generation stays open
 * and grows.
 *
 * <p>A step is planned on a snapshot, with no lock. It is then written unless the generations have changed meanwhile.
 */
final class KeyUpkeep {
    private static final System.Logger LOG = System.getLogger(JdbcStorage.class.getName());
    // Larger ones make each settlement write more pages, and smaller ones make it ask more filters.
    private static final int GENERATION_KEYS = 1_000_000;
    private static final int PARTS_PER_STEP = 10;
    private static final int SAMPLE_KEYS = 1_000;

    private final Database database;
    private final int generationKeys;
    private final long mostParts;
    private final AtomicBoolean toldOfLimit = new AtomicBoolean();

    KeyUpkeep(Database database) {
        this(database, GENERATION_KEYS, KeyFilterCache.MOST_PARTS);
    }

    KeyUpkeep(Database database, int generationKeys, long mostParts) {
        this.database = database;
        this.generationKeys = generationKeys;
        this.mostParts = mostParts;
    }

    /** Takes one short step, and returns false if there was nothing to do. */
    boolean step(Fence fence) {
        Optional<Database.Change> step = plan();
        step.ifPresent(change -> JdbcLeases.update(database, fence, change));
        return step.isPresent();
    }

    Optional<Database.Change> plan() {
        return database.read(snapshot -> {
            List<KeyGeneration> generations = KeyGeneration.all(snapshot);
            return next(snapshot, generations).map(change -> transaction -> {
                Ledger.lock(transaction);
                if (KeyGeneration.all(transaction).equals(generations)) {
                    change.apply(transaction);
                }
            });
        });
    }

    private Optional<Database.Change> next(Transaction snapshot, List<KeyGeneration> generations) throws SQLException {
        long partsInUse = 0;
        for (KeyGeneration closed : generations.subList(0, generations.size() - 1)) {
            if (!closed.hasFilter()) {
                List<KeyFilter> parts = nextParts(snapshot, closed);
                return Optional.of(transaction -> addParts(transaction, closed, parts));
            }
            if (closed.keyAt(snapshot, 0).isEmpty()) {
                return Optional.of(transaction -> drop(transaction, closed));
            }
            partsInUse += closed.partCount();
        }
        KeyGeneration young = generations.get(generations.size() - 1);
        double keys = estimateKeys(snapshot, young);
        double parts = Math.ceil(keys / KeyFilter.KEYS);
        if (keys < generationKeys) {
            return Optional.empty();
        }
        if (partsInUse + parts > mostParts) {
            if (!toldOfLimit.getAndSet(true)) {
                LOG.log(
                        Level.INFO,
                        "the store has more keys than the " + mostParts * KeyFilter.KEYS
                                + " that this heap has filters for, so keyed messages are stored more slowly");
            }
            return Optional.empty();
        }
        return Optional.of(transaction -> close(transaction, young, (int) parts));
    }

    /** Hashes are spread evenly, so the place of the thousandth tells their number to about 3%. It is 0 for fewer. */
    private static double estimateKeys(Transaction snapshot, KeyGeneration generation) throws SQLException {
        return generation
                .keyAt(snapshot, SAMPLE_KEYS - 1)
                .map(sampled -> SAMPLE_KEYS * 0x1p63 / (sampled.high() >>> 1))
                .orElse(0.0);
    }

    /** Each transaction that stores a key also changes the ledger's row, so none can overlap with this, even on Galera. */
    private static void close(Transaction transaction, KeyGeneration young, int parts) {
        transaction
                .sql()
                .update(LEDGER)
                .set(LEDGER.KEY_GENERATION, young.number() + 1)
                .execute();
        transaction
                .sql()
                .insertInto(KEY_GENERATIONS)
                .values(young.number(), parts, 0, Stamps.NONE)
                .execute();
    }

    private static List<KeyFilter> nextParts(Transaction snapshot, KeyGeneration generation) throws SQLException {
        int count = generation.partCount();
        int from = generation.partsBuilt();
        int to = Math.min(count, from + PARTS_PER_STEP);
        var parts = new ArrayList<KeyFilter>();
        while (parts.size() < to - from) {
            parts.add(new KeyFilter());
        }
        generation.scan(
                snapshot,
                from,
                to,
                key -> parts.get(KeyFilter.partOf(key, count) - from).add(key));
        return parts;
    }

    private static void addParts(Transaction transaction, KeyGeneration generation, List<KeyFilter> parts)
            throws SQLException {
        var insert = BulkInsert.into(transaction, KEY_FILTERS, List.of(KEY_FILTERS.fields()));
        int built = generation.partsBuilt();
        for (KeyFilter part : parts) {
            insert.add(generation.number(), built++, part.bytes());
        }
        insert.flush();
        transaction
                .sql()
                .update(KEY_GENERATIONS)
                .set(KEY_GENERATIONS.PARTS_BUILT, built)
                .set(KEY_GENERATIONS.STAMP, Stamps.next())
                .where(KEY_GENERATIONS.GENERATION.eq(generation.number()))
                .execute();
    }

    private static void drop(Transaction transaction, KeyGeneration empty) {
        transaction
                .sql()
                .deleteFrom(KEY_FILTERS)
                .where(KEY_FILTERS.GENERATION.eq(empty.number()))
                .execute();
        transaction
                .sql()
                .deleteFrom(KEY_GENERATIONS)
                .where(KEY_GENERATIONS.GENERATION.eq(empty.number()))
                .execute();
    }
}
