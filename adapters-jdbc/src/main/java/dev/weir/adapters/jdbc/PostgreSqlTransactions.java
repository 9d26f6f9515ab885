package dev.weir.adapters.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * Begins and ends transactions on PostgreSQL. Their settings and locks end with them, so nothing is left in a session
 * that the host, or another client of PgBouncer, gets next.
 */
final class PostgreSqlTransactions {
    /** The first key of Weir's advisory locks: "weir" in ASCII. */
    static final int LOCK_SPACE = 0x77656972;

    /** How long a write keeps its locks without a word from its node. */
    static final Duration MAX_SILENCE = Duration.ofSeconds(10);

    private static final int MAX_LOCK_WAIT_MS = 5_000;

    /** The second key of a lock that each write shares, and that thus marks it as Weir's. */
    private static final int WRITE_MARK = 0;

    // Weir's queries all follow an index, and statistics lag behind tables that fill and empty within seconds.
    private static final String COMMON_SETTINGS = """
            set_config('statement_timeout', '0', true), set_config('lock_timeout', ?, true),
            set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
            set_config('jit', 'off', true), set_config('max_parallel_workers_per_gather', '0', true)""";

    private static final String BEGIN_READ = """
            set transaction isolation level repeatable read, read only;
            select %s, set_config('idle_in_transaction_session_timeout', '5min', true)""".formatted(COMMON_SETTINGS);

    // At a higher level, a write that has waited for a lock would fail because the row is newer than its snapshot.
    // Each value of synchronous_commit but "off" waits for the flush, and some also for standbys.
    private static final String BEGIN_WRITE =
            """
            set transaction isolation level read committed;
            select %s, set_config('idle_in_transaction_session_timeout', '%ss', true),
              case when current_setting('synchronous_commit') = 'off'
                then set_config('synchronous_commit', 'on', true) end,
              pg_advisory_xact_lock_shared(%s, %s)""".formatted(COMMON_SETTINGS, MAX_SILENCE.toSeconds(), LOCK_SPACE, WRITE_MARK);

    private static final String END_STALLED_WRITES = """
            select pg_terminate_backend(pid) from pg_stat_activity
            where datname = current_database() and usename = session_user and wait_event_type = 'Client'
              and state_change < now() - ? * interval '1s'
              and pid in (select pid from pg_locks
                where locktype = 'advisory' and (classid, objid, objsubid) = (%s, %s, 2))""".formatted(LOCK_SPACE, WRITE_MARK);

    // A transaction keeps a lock on each table that it has used. Those with lower numbers are the system's.
    private static final String HAS_USED_DATA = """
            select exists (select from pg_locks where pid = pg_backend_pid()
              and (locktype in ('transactionid', 'advisory') or relation >= 16384))""";

    private PostgreSqlTransactions() {}

    static void begin(Connection connection, Access access) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement(access == Access.READ ? BEGIN_READ : BEGIN_WRITE)) {
            statement.setString(1, lockWaitMs(connection) + "ms");
            statement.execute();
        }
    }

    /**
     * The server must end the wait before the socket does, since only that failure leads to {@link #endStalledWrites}.
     * A row can take two waits: for its queue, and then for its holder.
     */
    private static int lockWaitMs(Connection connection) throws SQLException {
        int socketMs = connection.getNetworkTimeout();
        return socketMs == 0 ? MAX_LOCK_WAIT_MS : Math.max(1, Math.min(socketMs / 3, MAX_LOCK_WAIT_MS));
    }

    static void allowScans(Connection connection) throws SQLException {
        execute(connection, "set local enable_seqscan = on");
    }

    /** A null value stands for the default of the server, the database or the role. */
    static void restorePlanning(Connection connection) throws SQLException {
        execute(connection, """
                select set_config(name, null, true) from unnest(array['statement_timeout', 'enable_seqscan',
                  'enable_bitmapscan', 'jit', 'max_parallel_workers_per_gather']) as name""");
    }

    /** After an error, PostgreSQL answers COMMIT by rolling back, and the driver reports success. */
    static void commit(Connection connection) throws SQLException {
        if (stateOf(connection) == TransactionState.FAILED) {
            throw new SQLException("a statement failed, and PostgreSQL has aborted its transaction", "25P02");
        }
        connection.commit();
    }

    /** A client that froze in the middle of a statement is not idle, so no time-out of the server's takes its locks. */
    static void endStalledWrites(Connection connection, Duration silence) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(END_STALLED_WRITES)) {
            statement.setLong(1, silence.toSeconds());
            statement.execute();
        }
    }

    static boolean isInUse(Connection connection) throws SQLException {
        return switch (stateOf(connection)) {
            case IDLE -> false;
            case FAILED -> true;
            case OPEN -> hasUsedData(connection);
        };
    }

    /** Tells whether a transaction is open, even one in which a pool has only set the connection up or tested it. */
    static boolean isOpen(Connection connection) throws SQLException {
        return stateOf(connection) != TransactionState.IDLE;
    }

    private static boolean hasUsedData(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(HAS_USED_DATA)) {
            return row.next() && row.getBoolean(1);
        }
    }

    private static TransactionState stateOf(Connection connection) throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState();
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }
}
