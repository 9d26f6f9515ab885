package dev.weir.adapters.jdbc;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.SelectForUpdateStep;
import org.jooq.Table;
import org.jooq.TableField;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteConnectionConfig;

final class SqliteDialect implements Dialect {
    /** The one setting that is the driver's, and no pragma. */
    private static final String TRANSACTION_MODE = "transaction_mode";

    private static final long SYNCHRONOUS_FULL = 2;
    private static final long SYNCHRONOUS_EXTRA = 3;
    private static final long SECURE_DELETE_FAST = 2;
    private static final long BUSY_TIMEOUT_MS = 30_000;
    private static final int LOCKED = 6;
    private static final Set<String> UNSAFE_JOURNALS = Set.of("off", "memory");
    private static final Set<Integer> CORRUPT_NOT_A_DATABASE = Set.of(11, 26);
    private static final Set<Integer> TOO_BIG_CONSTRAINT_MISMATCH = Set.of(18, 19, 20);

    @Override
    public SQLDialect jooq() {
        return SQLDialect.SQLITE;
    }

    @Override
    public String migrationFolder() {
        return "sqlite";
    }

    @Override
    public void changeSchema(Database database, Database.Change change) {
        database.update(change);
    }

    @Override
    public Set<String> tables(Transaction transaction) {
        return transaction
                .sql()
                .fetch("select lower(name) from sqlite_master where type in ('table', 'view')")
                .intoSet(0, String.class);
    }

    @Override
    public boolean hasSingleWriter() {
        return true;
    }

    @Override
    public OptionalInt isolation() {
        return OptionalInt.empty();
    }

    @Override
    public List<Setting> settings(Connection connection) throws SQLException {
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            String journal = pragma(statement, "journal_mode");
            // With a rollback journal, only EXTRA flushes the step that commits.
            long synchronous = journal.equals("wal") ? SYNCHRONOUS_FULL : SYNCHRONOUS_EXTRA;
            return List.of(
                    within(statement, "busy_timeout", BUSY_TIMEOUT_MS, Long.MAX_VALUE),
                    new Setting("journal_mode", journal, UNSAFE_JOURNALS.contains(journal) ? "delete" : journal),
                    within(statement, "synchronous", synchronous, SYNCHRONOUS_EXTRA),
                    // On macOS a plain fsync leaves the data in the drive's cache.
                    within(statement, "fullfsync", 1, 1),
                    within(statement, "read_uncommitted", 0, 0),
                    // FAST zeroes a deleted row only in pages that are written anyway.
                    within(statement, "secure_delete", 1, SECURE_DELETE_FAST, SECURE_DELETE_FAST),
                    // A host wants IMMEDIATE for itself, but then each of Weir's reads would take the write lock.
                    new Setting(
                            TRANSACTION_MODE,
                            driver(connection).getTransactionMode().name(),
                            "DEFERRED"));
        }
    }

    private static Setting within(Statement statement, String name, long least, long most) throws SQLException {
        return within(statement, name, least, most, least);
    }

    private static Setting within(Statement statement, String name, long least, long most, long otherwise)
            throws SQLException {
        long value = Long.parseLong(pragma(statement, name));
        return new Setting(
                name, literal(name, value), literal(name, least <= value && value <= most ? value : otherwise));
    }

    /** SQLite reports FAST as 2, and would take that 2 for ON. */
    static String literal(String pragma, long value) {
        return pragma.equals("secure_delete") && value == SECURE_DELETE_FAST ? "fast" : Long.toString(value);
    }

    private static String pragma(Statement statement, String name) throws SQLException {
        try (ResultSet row = statement.executeQuery("pragma " + name)) {
            row.next();
            return row.getString(1);
        }
    }

    static long number(DSLContext sql, String query) {
        return sql.fetchSingle(query).get(0, long.class);
    }

    @Override
    public String assignments(List<Setting> settings) {
        return settings.stream()
                .filter(setting -> !setting.name().equals(TRANSACTION_MODE))
                .map(setting -> "pragma " + setting.name() + " = " + setting.required())
                .collect(Collectors.joining("; "));
    }

    @Override
    public void assign(Connection connection, List<Setting> settings) throws SQLException {
        // Without auto-commit the driver always has a transaction open, within which these cannot change.
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(assignments(settings));
        }
        for (Setting setting : settings) {
            if (setting.name().equals(TRANSACTION_MODE)) {
                driver(connection).setTransactionMode(SQLiteConfig.TransactionMode.valueOf(setting.required()));
            }
        }
    }

    private static SQLiteConnectionConfig driver(Connection connection) throws SQLException {
        return connection.unwrap(SQLiteConnection.class).getConnectionConfig();
    }

    /**
     * With auto-commit off, the driver always has a transaction open, and does not tell whether it has done anything.
     * SQLite tells, by refusing a checkpoint. This kind does nothing; older versions take it for a harmless passive one.
     */
    @Override
    public boolean isInTransaction(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            return false;
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("pragma wal_checkpoint(noop)");
            return false;
        } catch (SQLException e) {
            if (e.getErrorCode() == LOCKED) {
                return true;
            }
            throw e;
        }
    }

    @Override
    public void begin(Connection connection, Access access) {
        // The connection's settings serve reads and writes alike.
    }

    @Override
    public void beforeHostSql(Connection connection) {
        // Weir has no say in how they are planned.
    }

    @Override
    public void commit(Connection connection) throws SQLException {
        connection.commit();
    }

    @Override
    public void endStalledWrites(Connection connection) {
        // No process can take a file's lock from another.
    }

    @Override
    public Connection forAnyText(Connection connection) {
        return connection;
    }

    @Override
    public List<String> unusableSettings(DSLContext sql) {
        return List.of();
    }

    @Override
    public List<String> durabilityWarnings(DSLContext sql) {
        return sql.connectionResult(this::files).isEmpty() ? List.of("the SQLite database is in memory") : List.of();
    }

    @Override
    public Optional<DatabaseFiles> files(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet main = statement.executeQuery("pragma database_list")) {
            main.next();
            return Optional.ofNullable(main.getString("file"))
                    .filter(file -> !file.isEmpty())
                    .map(file -> new DatabaseFiles(Path.of(file), Path.of(file + "-wal")));
        }
    }

    @Override
    public boolean scrub(Database database) {
        return new SqliteScrub(database).run();
    }

    @Override
    public boolean isDamage(SQLException failure) {
        return CORRUPT_NOT_A_DATABASE.contains(failure.getErrorCode());
    }

    @Override
    public boolean isConflict(SQLException failure) {
        return false;
    }

    @Override
    public boolean isRejection(SQLException failure) {
        return TOO_BIG_CONSTRAINT_MISMATCH.contains(failure.getErrorCode())
                && !String.valueOf(failure.getMessage()).contains("SQLITE_CONSTRAINT_PRIMARYKEY");
    }

    @Override
    public String unlessPresent(String firstColumn, List<String> identity) {
        return CommonSql.onConflictDoNothing(identity);
    }

    @Override
    public void insert(Connection connection, Insert insert, List<@Nullable Object[]> rows) throws SQLException {
        insert.sendAsValues(connection, rows, 1);
    }

    @Override
    public void deleteById(Transaction transaction, TableField<?, Long> id, List<Long> ids) {
        CommonSql.deleteById(transaction, id, ids);
    }

    @Override
    public void continueIds(Transaction transaction, Table<?> table) {
        // The engine does so by itself.
    }

    @Override
    public Field<byte[]> extreme(UnaryOperator<Field<?>> minOrMax, Field<byte[]> bytes) {
        return minOrMax.apply(bytes).coerce(bytes);
    }

    @Override
    public Table<?> usingIndex(Table<?> table, String index) {
        return DSL.table("{0} indexed by {1}", table, DSL.name(index));
    }

    /** The write already holds the whole database. */
    @Override
    public <R extends Record> Select<R> withSharedLock(SelectForUpdateStep<R> query) {
        return query;
    }
}
