package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.StorageException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

final class PostgreSqlDialect implements Dialect {
    private static final int OLDEST_VERSION = 14;
    private static final int SCHEMA_LOCK = 1;
    private static final Duration SCHEMA_LOCK_PAUSE = Duration.ofMillis(100);
    // SQL_ASCII stores whatever bytes it is given.
    private static final Set<String> ENCODINGS = Set.of("UTF8", "SQL_ASCII");

    private static final String UNIQUE_VIOLATION = "23505";
    private static final String SERIALIZATION_FAILURE = "40001";
    private static final String DEADLOCK = "40P01";
    private static final String LOCK_TIMEOUT = "55P03";
    private static final Set<String> CONFLICTS = Set.of(SERIALIZATION_FAILURE, DEADLOCK, LOCK_TIMEOUT);
    private static final Set<String> CORRUPT_DATA_OR_INDEX = Set.of("XX001", "XX002");
    /** Bad values, constraints, rows too large for an index, and what triggers raise. */
    private static final List<String> REJECTION_CLASSES = List.of("22", "23", "54", "P0");

    private volatile @Nullable Boolean behindPooler;

    private PostgreSqlDialect() {}

    static PostgreSqlDialect of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        if (about.getDatabaseMajorVersion() < OLDEST_VERSION) {
            throw new StorageException("the database is PostgreSQL " + about.getDatabaseProductVersion()
                    + "; Weir needs " + OLDEST_VERSION + " or later");
        }
        return new PostgreSqlDialect();
    }

    @Override
    public SQLDialect jooq() {
        return SQLDialect.POSTGRES;
    }

    @Override
    public String migrationFolder() {
        return "postgresql";
    }

    /** Asks for the lock again and again, so that no answer takes as long as the socket's time-out. */
    @Override
    public void changeSchema(Database database, Database.Change change) {
        long deadline = System.nanoTime() + SCHEMA_LOCK_WAIT.toNanos();
        while (!database.write(transaction -> changeUnlessLocked(transaction, change))) {
            if (System.nanoTime() - deadline > 0) {
                throw Dialect.schemaLockTimeout();
            }
            LockSupport.parkNanos(SCHEMA_LOCK_PAUSE.toNanos());
        }
    }

    private static boolean changeUnlessLocked(Transaction transaction, Database.Change change) throws SQLException {
        boolean locked = transaction
                .sql()
                .fetchSingle("select pg_try_advisory_xact_lock(?, ?)", PostgreSqlTransactions.LOCK_SPACE, SCHEMA_LOCK)
                .get(0, boolean.class);
        if (locked) {
            // A migration may have to read a whole table.
            PostgreSqlTransactions.allowScans(transaction.connection());
            change.apply(transaction);
        }
        return locked;
    }

    /** All of the search path counts, so that a new schema at its front cannot hide a store behind an empty one. */
    @Override
    public Set<String> tables(Transaction transaction) {
        return transaction.sql().fetch("""
                select relname::text from pg_class join pg_namespace on pg_namespace.oid = relnamespace
                where nspname = any (current_schemas(false)) and relkind in ('r', 'p', 'v', 'm', 'f')""").intoSet(0, String.class);
    }

    @Override
    public boolean hasSingleWriter() {
        return false;
    }

    /** Each transaction sets its own. */
    @Override
    public OptionalInt isolation() {
        return OptionalInt.empty();
    }

    /** The server's settings are each transaction's own, which leaves one of the driver's. See {@link Poolers}. */
    @Override
    public List<Setting> settings(Connection connection) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        Boolean pooled = behindPooler;
        if (pooled == null) {
            endSetUp(connection);
            connection.setAutoCommit(true);
            pooled = Poolers.isBehindOne(connection);
            behindPooler = pooled;
        }
        String threshold = Integer.toString(driver.getPrepareThreshold());
        return List.of(new Setting("prepareThreshold", threshold, pooled ? "0" : threshold));
    }

    @Override
    public String assignments(List<Setting> settings) {
        return "";
    }

    @Override
    public void assign(Connection connection, List<Setting> settings) throws SQLException {
        for (Setting threshold : settings) {
            connection.unwrap(PGConnection.class).setPrepareThreshold(Integer.parseInt(threshold.required()));
        }
    }

    @Override
    public boolean isInTransaction(Connection connection) throws SQLException {
        return PostgreSqlTransactions.isInUse(connection);
    }

    @Override
    public void begin(Connection connection, Access access) throws SQLException {
        endSetUp(connection);
        PostgreSqlTransactions.begin(connection, access);
    }

    /** With auto-commit off, a pool leaves its own set-up, such as the schema, for the first user to commit. */
    private static void endSetUp(Connection connection) throws SQLException {
        if (!connection.getAutoCommit() && PostgreSqlTransactions.isOpen(connection)) {
            connection.commit();
        }
    }

    @Override
    public void beforeHostSql(Connection connection) throws SQLException {
        PostgreSqlTransactions.restorePlanning(connection);
    }

    @Override
    public void commit(Connection connection) throws SQLException {
        PostgreSqlTransactions.commit(connection);
    }

    @Override
    public void endStalledWrites(Connection connection) throws SQLException {
        PostgreSqlTransactions.endStalledWrites(connection, PostgreSqlTransactions.MAX_SILENCE);
    }

    @Override
    public Connection forAnyText(Connection connection) {
        return new NulEscaping(connection);
    }

    @Override
    public List<String> unusableSettings(DSLContext sql) {
        String encoding = setting(sql, "server_encoding");
        return ENCODINGS.contains(encoding)
                ? List.of()
                : List.of("the PostgreSQL database's encoding is " + encoding
                        + ", which cannot hold all text; create it with ENCODING 'UTF8'");
    }

    @Override
    public List<String> durabilityWarnings(DSLContext sql) {
        return Stream.of("fsync", "full_page_writes")
                .filter(name -> setting(sql, name).equals("off"))
                .map(name -> "PostgreSQL's " + name + " is off")
                .toList();
    }

    private static String setting(DSLContext sql, String name) {
        return sql.fetchSingle("select current_setting(?)", name).get(0, String.class);
    }

    @Override
    public Optional<DatabaseFiles> files(Connection connection) {
        return Optional.empty();
    }

    /** The server's files are out of a client's reach. */
    @Override
    public boolean scrub(Database database) {
        return true;
    }

    @Override
    public boolean isDamage(SQLException failure) {
        return CORRUPT_DATA_OR_INDEX.contains(stateOf(failure));
    }

    @Override
    public boolean isConflict(SQLException failure) {
        return CONFLICTS.contains(stateOf(failure)) || isClashOnPrimaryKey(failure);
    }

    @Override
    public boolean isRejection(SQLException failure) {
        return REJECTION_CLASSES.stream().anyMatch(stateOf(failure)::startsWith) && !isClashOnPrimaryKey(failure);
    }

    private static boolean isClashOnPrimaryKey(SQLException failure) {
        Throwable reported = failure instanceof BatchUpdateException ? failure.getCause() : failure;
        ServerErrorMessage error = reported instanceof PSQLException own ? own.getServerErrorMessage() : null;
        return error != null
                && stateOf(failure).equals(UNIQUE_VIOLATION)
                && String.valueOf(error.getConstraint()).contains("_pkey");
    }

    private static String stateOf(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }

    @Override
    public String unlessPresent(String firstColumn, List<String> identity) {
        return CommonSql.onConflictDoNothing(identity);
    }

    @Override
    public void insert(Connection connection, Insert insert, List<@Nullable Object[]> rows) throws SQLException {
        if (rows.size() == 1) {
            insert.sendAsValues(connection, rows, 1);
        } else {
            PostgreSqlArrays.insert(connection, insert, rows);
        }
    }

    @Override
    public void deleteById(Transaction transaction, TableField<?, Long> id, List<Long> ids) {
        CommonSql.deleteById(transaction, id, ids);
    }

    @Override
    public void continueIds(Transaction transaction, Table<?> table) {
        String name = transaction.sql().render(table);
        transaction.sql().fetch("select setval(pg_get_serial_sequence(?, 'id'), max(id)) from " + name, name);
    }

    /** MIN and MAX take bytes only from PostgreSQL 18 on. */
    @Override
    public Field<byte[]> extreme(UnaryOperator<Field<?>> minOrMax, Field<byte[]> bytes) {
        Field<String> hex = DSL.field("encode({0}, 'hex') collate \"C\"", String.class, bytes);
        return DSL.field("decode({0}, 'hex')", byte[].class, minOrMax.apply(hex));
    }

    /** PostgreSQL has no hints. Weir's transactions forbid it the scans that would pass an index by. */
    @Override
    public Table<?> usingIndex(Table<?> table, String index) {
        return table;
    }

    @Override
    public <R extends Record> Select<R> withSharedLock(SelectForUpdateStep<R> query) {
        return query.forShare();
    }
}
