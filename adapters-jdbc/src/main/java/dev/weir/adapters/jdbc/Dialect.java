package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.StorageException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.SelectForUpdateStep;
import org.jooq.Table;
import org.jooq.TableField;
import org.jspecify.annotations.Nullable;

/**
 * Everything that differs between database engines, beyond what jOOQ renders. No method has a default, so a new engine
 * does not compile until it answers each question.
 */
interface Dialect {
    /** How long a node waits for another one's change of the schema. */
    Duration SCHEMA_LOCK_WAIT = Duration.ofMinutes(10);

    static Dialect of(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        String product = about.getDatabaseProductName();
        String version = about.getDatabaseProductVersion();
        if (product.equals("SQLite")) {
            return new SqliteDialect();
        }
        if (product.equals("PostgreSQL")) {
            return PostgreSqlDialect.of(connection);
        }
        // Some drivers call MariaDB MySQL.
        if (product.equals("MariaDB") || version.contains("MariaDB")) {
            return MariaDbDialect.of(connection);
        }
        throw new StorageException(
                "the database is " + product + " " + version + "; Weir needs PostgreSQL, MariaDB or SQLite");
    }

    static StorageException schemaLockTimeout() {
        return new StorageException(
                "another node has been migrating the schema for " + SCHEMA_LOCK_WAIT.toMinutes() + " minutes");
    }

    SQLDialect jooq();

    /** Names the folder of resources that has this engine's migrations. */
    String migrationFolder();

    /** Runs and commits a change of the schema, while no other process runs one. The change must see theirs. */
    void changeSchema(Database database, Database.Change change);

    /** Returns the tables and views that a plain name can mean, the host's too; in lower case if case is ignored. */
    Set<String> tables(Transaction transaction) throws SQLException;

    /** Tells whether one write locks the whole database, so that this process's writers should queue for it. */
    boolean hasSingleWriter();

    /** Returns the JDBC isolation level that a connection must have, if it matters. */
    OptionalInt isolation();

    /** Reads each setting of the connection that Weir relies on. It may turn auto-commit on. */
    List<Setting> settings(Connection connection) throws SQLException;

    /** Returns the SQL that gives the settings their required values. */
    String assignments(List<Setting> settings);

    /** Runs {@link #assignments} between transactions. It may turn auto-commit on. */
    void assign(Connection connection, List<Setting> settings) throws SQLException;

    /** Tells whether the connection is in a transaction that has read or written a table. It changes nothing. */
    boolean isInTransaction(Connection connection) throws SQLException;

    /** Prepares a transaction for its first statement. Auto-commit is off. */
    void begin(Connection connection, Access access) throws SQLException;

    /** Lets the host's own statements in a write of Weir's be planned and limited as they are elsewhere. */
    void beforeHostSql(Connection connection) throws SQLException;

    /** Returns only if the transaction is committed. */
    void commit(Connection connection) throws SQLException;

    /** Takes their locks from the writes of nodes that have been silent for 10 s, unless the server does so itself. */
    void endStalledWrites(Connection connection) throws SQLException;

    /** Returns the connection for Weir's own prepared statements, through which any text can be stored and found. */
    Connection forAnyText(Connection connection);

    /** Returns a line for each setting that Weir can neither work with nor change. */
    List<String> unusableSettings(DSLContext sql);

    /** Returns a line for each setting that Weir cannot change, and under which a crash can lose a commit. */
    List<String> durabilityWarnings(DSLContext sql);

    /** Returns the files that this process writes, if the engine is embedded. */
    Optional<DatabaseFiles> files(Connection connection) throws SQLException;

    /**
     * Removes the bytes of deleted rows from {@link #files}.
     *
     * @return false if a long read keeps some of them alive
     */
    boolean scrub(Database database);

    /** Tells whether stored data is corrupt. */
    boolean isDamage(SQLException failure);

    /** Tells whether the transaction failed on a transient conflict, and is worth retrying at once. */
    boolean isConflict(SQLException failure);

    /** Tells whether a row was at fault, through its values, a constraint or a trigger, and not the database. */
    boolean isRejection(SQLException failure);

    /**
     * Returns the end of an INSERT that leaves a row out if another has the same identity. A clash on any other key
     * must fail, and not as a {@linkplain #isRejection rejection}.
     *
     * @param identity the columns of a unique index; empty if the table has only a primary key, which is then meant
     */
    String unlessPresent(String firstColumn, List<String> identity);

    /** Inserts one row or more in their order, in the way that is fastest here. */
    void insert(Connection connection, Insert insert, List<@Nullable Object[]> rows) throws SQLException;

    /** Makes the table's generated column {@code id} go on after the rows that were inserted with ids of their own. */
    void continueIds(Transaction transaction, Table<?> table);

    /** Deletes these rows by their primary key, and neither locks nor waits for any other. */
    void deleteById(Transaction transaction, TableField<?, Long> id, List<Long> ids);

    /** Applies {@code DSL::min} or {@code DSL::max} to a column of bytes. */
    Field<byte[]> extreme(UnaryOperator<Field<?>> minOrMax, Field<byte[]> bytes);

    /** Returns the table for a query that must use the index, whatever the planner estimates. */
    Table<?> usingIndex(Table<?> table, String index);

    /** Makes a query within a write see the newest rows, and keep others from changing them until it commits. */
    <R extends Record> Select<R> withSharedLock(SelectForUpdateStep<R> query);
}
