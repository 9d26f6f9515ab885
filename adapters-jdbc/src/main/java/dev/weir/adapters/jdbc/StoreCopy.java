package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.DEVICES;
import static dev.weir.adapters.jdbc.schema.Tables.DEVICE_REVISIONS;
import static dev.weir.adapters.jdbc.schema.Tables.FEEDS;
import static dev.weir.adapters.jdbc.schema.Tables.FEED_CONSUMERS;
import static dev.weir.adapters.jdbc.schema.Tables.FEED_OUTBOX;
import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.QUARANTINE;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;
import static dev.weir.adapters.jdbc.schema.Tables.STAGING;
import static dev.weir.adapters.jdbc.schema.Tables.TOKENS;

import dev.weir.adapters.jdbc.schema.DefaultSchema;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.lease.Duty;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.TableOptions;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/**
 * Copies a whole store to an empty one, on any engine and under any table prefix, in constant memory.
 *
 * <pre>{@code
 * StoreCopy.copy(embedded, JdbcStorage.builder(mariaDb).build(), (copied, total) -> {});
 * }</pre>
 */
public final class StoreCopy {

    // Generated from the migrations, so a new table or column is copied without a change here.
    private static final List<Table<?>> TABLES = DefaultSchema.DEFAULT_SCHEMA.getTables().stream()
            .filter(table -> table.getTableType() == TableOptions.TableType.TABLE)
            .toList();

    private final JdbcStorage source;
    private final JdbcStorage target;
    private final Listener listener;
    private final Map<Table<?>, Long> counts = new LinkedHashMap<>();
    private long copied;

    private StoreCopy(JdbcStorage source, JdbcStorage target, Listener listener) {
        this.source = source;
        this.target = target;
        this.listener = listener;
    }

    /**
     * Creates the target's tables, copies each row, and checks the counts. It only reads the source, which must be
     * migrated. Close each {@code Weir} on either store first. Until the copy is complete, the target has a table {@code
     * copy_in_progress}, and refuses to be migrated or validated.
     *
     * @return the number of rows in each table, by its name without the prefix
     * @throws StorageException if the target is not empty, a node holds a lease on the source, the source is written to
     *     meanwhile, or a database fails. If the copy had begun, delete the target's tables before trying again
     */
    public static Map<String, Long> copy(JdbcStorage source, JdbcStorage target, Listener listener) {
        return new StoreCopy(source, target, listener).run();
    }

    private Map<String, Long> run() {
        source.validate();
        requireNoLease();
        requireEmptyTarget();
        markTarget();
        try {
            target.migrateUnchecked();
            copyAndCheck();
            unmarkTarget();
        } catch (StorageException e) {
            throw new StorageException(e.getMessage() + ". The copy is unfinished: delete it, and copy again", e);
        }
        var byName = new TreeMap<String, Long>();
        counts.forEach((table, rows) -> byName.put(table.getName(), rows));
        return byName;
    }

    private void requireNoLease() {
        for (Duty duty : Duty.values()) {
            if (!source.leases().current(duty).hasLapsed(System.currentTimeMillis())) {
                throw new StorageException("a node holds a lease on the source; stop each node, and if one was killed,"
                        + " wait for its lease term to pass");
            }
        }
    }

    /** A store that was only migrated is empty. */
    private void requireEmptyTarget() {
        if (has(target.storeDatabase(), JdbcStorage.COPY_IN_PROGRESS)) {
            throw new StorageException(
                    "the target is an unfinished copy; unless that is still running, delete it, and copy again");
        }
        // It throws for a schema that is too new, or for a host's table under one of Weir's names.
        target.pendingSql();
        for (Table<?> table :
                List.of(STAGING, READINGS, QUARANTINE, DEVICES, TOKENS, FEEDS, FEED_OUTBOX, FEED_CONSUMERS)) {
            Database database = databaseOf(target, table);
            Condition notBuiltIn = table.equals(FEEDS)
                    ? FEEDS.NAME.notIn(FeedName.READINGS.value(), FeedName.LATEST.value(), FeedName.DEVICES.value())
                    : DSL.noCondition();
            if (has(database, table.getName())
                    && database.read(transaction -> transaction.sql().fetchExists(table, notBuiltIn))) {
                throw new StorageException(
                        "the target is not empty: its table " + database.tablePrefix() + table.getName() + " has rows");
            }
        }
    }

    private void markTarget() {
        target.storeDatabase()
                .update(transaction -> transaction
                        .sql()
                        .createTable(marker(transaction))
                        .column("id", SQLDataType.INTEGER.notNull())
                        .primaryKey("id")
                        .execute());
        if (has(source.storeDatabase(), JdbcStorage.COPY_IN_PROGRESS)) {
            unmarkTarget();
            throw new StorageException("the source and the target are the same store");
        }
    }

    private void unmarkTarget() {
        target.storeDatabase()
                .update(transaction ->
                        transaction.sql().dropTable(marker(transaction)).execute());
    }

    /** As plain SQL, since jOOQ would add the prefix to a name again. */
    private static Table<?> marker(Transaction transaction) {
        return DSL.table(transaction.tablePrefix() + JdbcStorage.COPY_IN_PROGRESS);
    }

    /** Staging and the rest may be two databases. Their snapshots are consistent if nothing was written meanwhile. */
    private void copyAndCheck() {
        List<?> before = writeMarks();
        TABLES.forEach(table -> counts.put(table, TableCopy.count(databaseOf(source, table), table)));
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        for (Database database : new LinkedHashSet<>(List.of(source.stagingDatabase(), source.storeDatabase()))) {
            database.read(snapshot -> {
                TABLES.stream()
                        .filter(table -> databaseOf(source, table).equals(database))
                        .forEach(table -> TableCopy.copy(snapshot, table, databaseOf(target, table), rows -> {
                            copied += rows;
                            listener.copied(copied, total);
                        }));
                return true;
            });
        }
        target.storeDatabase().update(transaction -> transaction.dialect().continueIds(transaction, FEED_OUTBOX));
        Map<Table<?>, Long> found = new HashMap<>();
        TABLES.forEach(table -> found.put(table, TableCopy.count(databaseOf(target, table), table)));
        if (!writeMarks().equals(before)) {
            throw new StorageException("the source was written to during the copy; stop all that uses it");
        }
        counts.forEach((table, rows) -> {
            if (!rows.equals(found.get(table))) {
                throw new StorageException("the table " + table.getName() + " has " + rows + " rows in the source, and "
                        + found.get(table) + " in the target");
            }
        });
    }

    /**
     * Returns values of which each acknowledged write changes at least one. Staging is read first, since a message that
     * has left it is in the ledger by then.
     */
    private List<?> writeMarks() {
        Record staged = source.stagingDatabase()
                .read(transaction -> transaction
                        .sql()
                        .select(
                                DSL.count(),
                                transaction.dialect().extreme(DSL::min, STAGING.BATCH_ID),
                                transaction.dialect().extreme(DSL::max, STAGING.BATCH_ID))
                        .from(STAGING)
                        .fetchSingle());
        List<?> counters = source.storeDatabase()
                .read(transaction -> Stream.of(LEDGER, FEEDS, DEVICE_REVISIONS, TOKENS, FEED_CONSUMERS)
                        .map(table -> Set.copyOf(transaction.sql().fetch(table)))
                        .toList());
        return List.of(staged, counters, TableCopy.count(source.storeDatabase(), FEED_OUTBOX));
    }

    private static Database databaseOf(JdbcStorage storage, Table<?> table) {
        return table.equals(STAGING) ? storage.stagingDatabase() : storage.storeDatabase();
    }

    private static boolean has(Database database, String table) {
        return database.tables().contains(database.tablePrefix() + table);
    }

    /** Receives the progress after each commit to the target, on the caller's thread. */
    @FunctionalInterface
    public interface Listener {
        void copied(long rows, long totalRows);
    }
}
