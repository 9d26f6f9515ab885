package dev.weir.adapters.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.adapters.jdbc.MigrationHistory.Attempt;
import dev.weir.domain.failure.StorageException;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The schema of one part, with a history table of its own, so that it can share a database with anything.
 *
 * <p>Flyway is not used, because a framework that finds it on the class path runs it on the host's own schema.
 *
 * @param part {@code staging} or {@code store}
 */
record Migrations(Database database, String part) {
    private static final System.Logger LOG = System.getLogger(Migrations.class.getName());

    /** Needs {@link #createHistory} first. */
    void migrate() {
        Plan plan = plan();
        requireFreeNames(plan);
        for (Migration migration : plan.pending()) {
            if (!plan.attempts().isEmpty()) {
                LOG.log(Level.INFO, "migrating the " + part + " schema to version " + migration.version());
            }
            database.dialect().changeSchema(database, transaction -> applyUnlessDone(transaction, migration));
        }
    }

    private void applyUnlessDone(Transaction transaction, Migration migration) throws SQLException {
        // A write comes first, so that what is read next includes the work of a node that had the lock before.
        execute(transaction, "UPDATE " + historyTable() + " SET success = FALSE WHERE NOT success");
        if (!isDone(migration, history().read(transaction))) {
            execute(transaction, history().applying(migration, "weir"));
        }
    }

    void validate() {
        List<Migration> pending = plan().pending();
        if (!pending.isEmpty()) {
            throw new StorageException("the " + part + " schema lacks version "
                    + pending.get(0).version() + ", as " + historyTable() + " shows; migrate it first");
        }
    }

    String pendingSql() {
        Plan plan = plan();
        requireFreeNames(plan);
        return plan.pending().isEmpty()
                ? ""
                : plan.pending().stream()
                        .map(migration -> history().applying(migration, "script"))
                        .collect(joining("", history().creating(), ""));
    }

    void createHistory() {
        if (!hasHistory()) {
            requireFreeNames(plan());
            database.dialect()
                    .changeSchema(
                            database,
                            transaction -> execute(transaction, history().creating()));
        }
    }

    void dropHistory() {
        database.update(transaction -> execute(transaction, "DROP TABLE IF EXISTS " + historyTable()));
    }

    boolean hasHistory() {
        return database.tables().contains(historyTable());
    }

    /** Tells whether any migration is on record, even a failed one. */
    boolean hasRun() {
        return hasHistory() && !database.read(history()::read).isEmpty();
    }

    String historyTable() {
        return database.tablePrefix() + part + "_migrations";
    }

    private MigrationHistory history() {
        return new MigrationHistory(historyTable(), part);
    }

    /** Only reads. It throws if no migration could make the schema right. */
    private Plan plan() {
        // The tables are read first, so that any which another node is creating has its attempt on record.
        Set<String> tables = database.tables();
        Map<Integer, Attempt> attempts = tables.contains(historyTable()) ? database.read(history()::read) : Map.of();
        List<Migration> all = Migration.all(database.dialect().migrationFolder(), part, database.tablePrefix());
        int newest = attempts.keySet().stream().reduce(0, Math::max);
        if (all.stream().allMatch(migration -> migration.version() < newest)) {
            throw new StorageException("the " + part + " schema is at version " + newest
                    + ", which is newer than this program; upgrade Weir");
        }
        return new Plan(
                tables,
                attempts,
                all.stream().filter(migration -> !isDone(migration, attempts)).toList());
    }

    private boolean isDone(Migration migration, Map<Integer, Attempt> attempts) {
        Attempt attempt = attempts.get(migration.version());
        if (attempt == null || !attempt.succeeded()) {
            return false;
        }
        if (!Objects.equals(attempt.checksum(), migration.checksum())) {
            throw new StorageException("version " + migration.version() + " of the " + part
                    + " schema was made by another build of Weir, and differs from this one's");
        }
        return true;
    }

    /** CREATE TABLE IF NOT EXISTS would take a host's own {@code devices} or {@code events} for Weir's. */
    private void requireFreeNames(Plan plan) {
        if (plan.attempts().isEmpty() && plan.tables().contains(historyTable())) {
            return; // They were checked before the history was made.
        }
        String taken = plan.pending().stream()
                .filter(migration -> !plan.attempts().containsKey(migration.version()))
                .flatMap(Migration::creates)
                .filter(plan.tables()::contains)
                .collect(joining(", "));
        if (!taken.isEmpty()) {
            throw new StorageException("the database has tables of its own named " + taken
                    + (plan.attempts().isEmpty()
                            ? "; give Weir another table prefix"
                            : "; this version of Weir needs those names, so rename them"));
        }
    }

    private static void execute(Transaction transaction, String sql) throws SQLException {
        try (Statement statement = transaction.connection().createStatement()) {
            for (String each : Migration.statementsOf(sql)) {
                statement.execute(each);
            }
        }
    }

    private record Plan(Set<String> tables, Map<Integer, Attempt> attempts, List<Migration> pending) {}
}
