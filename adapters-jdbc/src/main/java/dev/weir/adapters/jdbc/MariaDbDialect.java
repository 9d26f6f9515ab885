package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.StorageException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import org.mariadb.jdbc.util.constants.ServerStatus;

final class MariaDbDialect implements Dialect {
    private static final long MIN_PACKET_BYTES = 16L << 20;
    private static final String SCHEMA_LOCK = "concat('weir schema ', database())";
    private static final int ROWS_PER_CONDITIONAL_INSERT = 50;
    private static final int DUPLICATE_KEY = 1062;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final int DEADLOCK = 1213;
    private static final int ROW_CHANGED = 1020;
    private static final int SUBQUERY_HAS_TWO_ROWS = 1242;
    private static final Set<Integer> CONFLICTS =
            Set.of(DUPLICATE_KEY, LOCK_WAIT_TIMEOUT, DEADLOCK, ROW_CHANGED, SUBQUERY_HAS_TWO_ROWS);
    private static final Set<Integer> CORRUPT_TABLE_OR_INDEX = Set.of(1034, 1194, 1195, 1712, 1877, 1932);

    /** Options of the driver that Weir cannot turn off for one transaction, with what they would do. */
    private static final Map<String, String> REFUSED_OPTIONS = Map.of(
            "transactionReplay=true", "repeats a transaction's writes without its decisions, which loses readings",
            "useAffectedRows=true", "makes an update that changes nothing look as if it had found no row");

    private final MariaDbSession session;

    private MariaDbDialect(MariaDbSession session) {
        this.session = session;
    }

    static MariaDbDialect of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        if (!about.getDriverName().startsWith("MariaDB")) {
            throw new StorageException("the database is MariaDB, but the driver is " + about.getDriverName()
                    + "; Weir needs MariaDB Connector/J, with a jdbc:mariadb: URL");
        }
        // The driver builds this URL from its options, wherever they were given.
        List<String> options = List.of(about.getURL().split("[?&]"));
        REFUSED_OPTIONS.forEach((option, effect) -> {
            if (options.contains(option)) {
                throw new StorageException("the driver's " + option + " " + effect + "; remove it");
            }
        });
        return new MariaDbDialect(MariaDbSession.of(connection));
    }

    @Override
    public SQLDialect jooq() {
        return SQLDialect.MARIADB;
    }

    @Override
    public String migrationFolder() {
        return "mariadb";
    }

    /** A change of the schema commits at once, so the lock is the session's. */
    @Override
    public void changeSchema(Database database, Database.Change change) {
        database.outsideTransaction(session -> {
            DSLContext sql = session.sql();
            // Galera has no such lock. Each statement of a migration can be repeated, so none is harmful there.
            boolean locks = sql.fetch("show variables where variable_name = 'wsrep_on' and value = 'ON'")
                    .isEmpty();
            if (locks) {
                awaitSchemaLock(sql);
            }
            try {
                change.apply(session);
                return true;
            } finally {
                if (locks && !session.connection().isClosed()) {
                    sql.execute("do release_lock(" + SCHEMA_LOCK + ")");
                }
            }
        });
    }

    /** Asks each second, so that no answer takes as long as the socket's time-out. */
    private static void awaitSchemaLock(DSLContext sql) {
        for (long waited = 0; waited < SCHEMA_LOCK_WAIT.toSeconds(); waited++) {
            if (sql.fetchSingle("select get_lock(" + SCHEMA_LOCK + ", 1)").get(0, boolean.class)) {
                return;
            }
        }
        throw Dialect.schemaLockTimeout();
    }

    @Override
    public Set<String> tables(Transaction transaction) {
        return transaction.sql().fetch("""
                select if(@@lower_case_table_names, lower(table_name), table_name)
                from information_schema.tables where table_schema = database()""").intoSet(0, String.class);
    }

    @Override
    public boolean hasSingleWriter() {
        return false;
    }

    @Override
    public OptionalInt isolation() {
        return OptionalInt.of(Connection.TRANSACTION_REPEATABLE_READ);
    }

    @Override
    public List<Setting> settings(Connection connection) throws SQLException {
        return session.read(connection);
    }

    @Override
    public String assignments(List<Setting> settings) {
        return settings.stream()
                .map(setting -> setting.name() + " = " + setting.required())
                .collect(Collectors.joining(", ", "set session ", ""));
    }

    @Override
    public void assign(Connection connection, List<Setting> settings) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(assignments(settings));
        }
    }

    /** The server says so with each answer, and the driver remembers. */
    @Override
    public boolean isInTransaction(Connection connection) throws SQLException {
        int status = connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .getContext()
                .getServerStatus();
        return (status & ServerStatus.IN_TRANSACTION) != 0;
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
        // The session's time-outs see to that.
    }

    @Override
    public Connection forAnyText(Connection connection) {
        return connection;
    }

    @Override
    public List<String> unusableSettings(DSLContext sql) {
        var unusable = new ArrayList<String>();
        if (sql.fetchSingle("select @@log_bin and @@sql_log_bin and @@binlog_format = 'STATEMENT'")
                .get(0, boolean.class)) {
            unusable.add(
                    "MariaDB's binlog_format is STATEMENT, which cannot log Weir's inserts; set it to MIXED or ROW");
        }
        long packetBytes = sql.fetchSingle("select @@max_allowed_packet").get(0, long.class);
        if (packetBytes < MIN_PACKET_BYTES) {
            unusable.add("MariaDB's max_allowed_packet is " + packetBytes
                    + ", which the largest messages do not fit; set it to 16M or more");
        }
        return unusable;
    }

    @Override
    public List<String> durabilityWarnings(DSLContext sql) {
        var weak = new ArrayList<String>();
        int flush = sql.fetchSingle("select @@innodb_flush_log_at_trx_commit").get(0, int.class);
        if (flush == 0 || flush == 2) {
            weak.add("MariaDB's innodb_flush_log_at_trx_commit is " + flush + ", not 1");
        }
        if (sql.fetchSingle("select @@log_bin and @@sync_binlog <> 1").get(0, boolean.class)) {
            weak.add("MariaDB's binary log is on, and sync_binlog is not 1");
        }
        return weak;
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
        return CORRUPT_TABLE_OR_INDEX.contains(failure.getErrorCode());
    }

    @Override
    public boolean isConflict(SQLException failure) {
        return CONFLICTS.contains(failure.getErrorCode());
    }

    @Override
    public boolean isRejection(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        return state.startsWith("22") || state.startsWith("23") || state.startsWith("45");
    }

    /**
     * The clause fires for any unique key, so it compares the identities. If they differ, the subquery raises an error
     * that counts as a conflict. INSERT IGNORE could not tell the keys apart, and would also truncate values.
     */
    @Override
    public String unlessPresent(String firstColumn, List<String> identity) {
        String same = identity.stream()
                .map(column -> column + " = values(" + column + ")")
                .collect(Collectors.joining(" and "));
        return " on duplicate key update " + firstColumn + " = "
                + (identity.isEmpty()
                        ? firstColumn
                        : "if(" + same + ", " + firstColumn + ", (select 1 union select 2))");
    }

    /** The bulk protocol is slow with ON DUPLICATE KEY, and so is a statement of hundreds of rows. */
    @Override
    public void insert(Connection connection, Insert insert, List<@Nullable Object[]> rows) throws SQLException {
        insert.sendAsValues(connection, rows, insert.isConditional() ? ROWS_PER_CONDITIONAL_INSERT : 1);
    }

    /** For a list or a range of ids MariaDB may scan, and would wait for each uncommitted row. A join seeks each one. */
    @Override
    public void deleteById(Transaction transaction, TableField<?, Long> id, List<Long> ids) {
        transaction
                .sql()
                .execute(
                        "delete doomed from json_table({0}, '$[*]' columns (id bigint path '$')) as wanted"
                                + " straight_join {1} as doomed force index (primary) on doomed.{2} = wanted.id",
                        DSL.val(ids.toString()), id.getTable(), id.getUnqualifiedName());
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
        return table.forceIndex(index);
    }

    @Override
    public <R extends Record> Select<R> withSharedLock(SelectForUpdateStep<R> query) {
        return query.forShare();
    }
}
