package dev.weir.adapters.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doNothing;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.lease.Leases;
import dev.weir.testkit.mariadb.MariaDbServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings of the database and its driver that Weir relies on. {@link MariaDbTest} runs with each one wrong. */
class SettingsTest {
    private final Pools pools = new Pools();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        pools.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sqliteFlushesEachCommitAndTheHostGetsItsOwnSettingsBack(boolean autoCommit) throws SQLException {
        String pragmas =
                "select * from pragma_synchronous, pragma_journal_mode, pragma_busy_timeout, pragma_secure_delete";
        String url = "jdbc:sqlite:" + folder.resolve("host.db") + "?synchronous=OFF&journal_mode=MEMORY&busy_timeout=7";
        try (Connection real = DriverManager.getConnection(url)) {
            real.setAutoCommit(autoCommit);

            List<Object> within = new Database(resettingNothing(real), "")
                    .read(transaction -> row(transaction.connection(), pragmas));

            assertThat(within).containsExactly(3, "delete", 30_000, 2);
            assertThat(row(real, pragmas)).containsExactly(0, "memory", 7, 0);
            assertThat(real.getAutoCommit()).isEqualTo(autoCommit);
        }
    }

    @Test
    void aReadTakesNoWriteLockOnAPoolWhoseTransactionsDoAndTheHostsStillDo() throws SQLException {
        String url = "jdbc:sqlite:" + folder.resolve("host.db")
                + "?journal_mode=WAL&transaction_mode=IMMEDIATE&busy_timeout=0";
        try (Connection writing = DriverManager.getConnection(url);
                Connection lent = DriverManager.getConnection(url)) {
            writing.setAutoCommit(false);

            List<Object> read = new Database(resettingNothing(lent), "")
                    .read(transaction -> row(transaction.connection(), "select 1"));

            assertThat(read).containsExactly(1);
            assertThatThrownBy(() -> lent.setAutoCommit(false)).hasMessageContaining("SQLITE_BUSY");
        }
    }

    @Test
    void theHostGetsItsOwnMariaDbSessionBackEvenAfterAFailure() throws SQLException {
        try (Connection real =
                DriverManager.getConnection(MariaDbServer.shared().newDatabase())) {
            real.createStatement().execute(MariaDbTest.AWKWARD_SESSION);
            Map<String, String> before = sessionOf(real);
            var database = new Database(resettingNothing(real), "");

            Map<String, String> within = database.read(transaction -> sessionOf(transaction.connection()));
            assertThatThrownBy(() ->
                            database.update(transaction -> transaction.sql().execute("drop table absent")))
                    .isInstanceOf(StorageException.class);

            assertThat(within)
                    .containsEntry("IDLE_TRANSACTION_TIMEOUT", "10")
                    .containsEntry("WSREP_SYNC_WAIT", "1")
                    .containsEntry("UNIQUE_CHECKS", "ON");
            assertThat(sessionOf(real)).isEqualTo(before);
        }
    }

    @Test
    void initializedConnectionsCostNoStatementForSettings() {
        String url = MariaDbServer.shared().newDatabase();
        String initSql =
                new Database(pools.open(url), "").read(transaction -> JdbcStorage.initSql(transaction.connection()));
        DataSource pool = pools.open(url, config -> {
            config.setMaximumPoolSize(1);
            config.setAutoCommit(false);
            config.setConnectionInitSql(initSql);
        });
        var database = new Database(new ConnectionPool(pool, "", true, new Problems()));
        Database.Work<Long> statementsSoFar = transaction -> transaction
                .sql()
                .fetchSingle("show session status like 'Questions'")
                .get(1, long.class);

        long first = database.read(statementsSoFar);

        assertThat(database.read(statementsSoFar) - first).isLessThanOrEqualTo(2);
    }

    @Test
    void aHolderThatRenewsItsLeaseDuringAWriteCommitsAtTheFirstAttempt() {
        JdbcStorage storage = migrated(MariaDbServer.shared().newDatabase());
        Leases leases = storage.leases();
        Lease lease = leases.current(Duty.SETTLING);
        var attempts = new AtomicInteger();

        JdbcLeases.update(storage.storeDatabase(), new Fence(lease), transaction -> {
            transaction.sql().execute("update ledger set version = version + 1");
            transaction.sql().fetch("select * from ledger");
            var renewed = new Lease(lease.duty(), lease.token(), attempts.incrementAndGet(), 1000);
            CompletableFuture.supplyAsync(
                            () -> leases.replace(leases.current(lease.duty()), renewed),
                            task -> new Thread(task).start())
                    .join();
        });

        assertThat(attempts).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"transactionReplay", "useAffectedRows"})
    void aDriverOptionThatChangesResultsIsRefusedWhereverItIsGiven(String option) {
        String url = MariaDbServer.shared().newDatabase();

        for (DataSource pool : List.of(
                pools.open(url + "&" + option.toLowerCase(Locale.ROOT) + "=1"),
                pools.open(url, config -> config.addDataSourceProperty(option, "true")))) {
            assertThatThrownBy(JdbcStorage.builder(pool).build()::migrate)
                    .isInstanceOf(StorageException.class)
                    .hasMessageStartingWith("the driver's " + option + "=true");
        }
    }

    @Test
    void aServerThatWeirCannotUseIsRefusedInOneLine() {
        try (var server = MariaDbServer.start("--log-bin", "--binlog-format=STATEMENT", "--max-allowed-packet=1M")) {
            String url = server.newDatabase();
            assertThatThrownBy(() -> migrated(url))
                    .hasMessageContainingAll("binlog_format is STATEMENT", "max_allowed_packet is 1048576");

            server.kill();
            server.restart("--version=8.0.36");
            assertThatThrownBy(() -> migrated(url + "&useMysqlMetadata=true"))
                    .hasMessage("the database is MySQL 8.0.36; Weir needs PostgreSQL, MariaDB or SQLite");
        }
    }

    @Test
    void mariaDbUnderMySqlsNameIsTakenWithItsOwnDriverOnly() throws SQLException {
        String url = MariaDbServer.shared().newDatabase() + "&useMysqlMetadata=true";
        assertThat(migrated(url).exists()).isTrue();

        try (Connection real = DriverManager.getConnection(url)) {
            DatabaseMetaData about = mock(DatabaseMetaData.class, delegatesTo(real.getMetaData()));
            doReturn("MySQL Connector/J").when(about).getDriverName();
            Connection foreign = mock(Connection.class, delegatesTo(real));
            doReturn(about).when(foreign).getMetaData();

            assertThatThrownBy(() -> Dialect.of(foreign))
                    .hasMessageStartingWith("the database is MariaDB, but the driver is MySQL Connector/J");
        }
    }

    @Test
    void aServerThatDoesNotFlushEachCommitGetsAWarning() throws SQLException {
        String url = MariaDbServer.shared().newDatabase();
        assertThat(warnings(url)).isEmpty();

        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("set global innodb_flush_log_at_trx_commit = 2");
            List<String> warnings = warnings(url);
            statement.execute("set global innodb_flush_log_at_trx_commit = 1");
            assertThat(warnings).containsExactly("MariaDB's innodb_flush_log_at_trx_commit is 2, not 1");
        }
    }

    @Test
    void sqliteGetsAWarningOnlyInMemory() {
        assertThat(warnings(Pools.sqlite(folder.resolve("store.db")))).isEmpty();
        assertThat(warnings("jdbc:sqlite::memory:")).containsExactly("the SQLite database is in memory");
    }

    private List<String> warnings(String url) {
        return new Database(pools.open(url), "")
                .read(transaction -> transaction.dialect().durabilityWarnings(transaction.sql()));
    }

    private JdbcStorage migrated(String url) {
        JdbcStorage storage = JdbcStorage.builder(pools.open(url)).build();
        storage.migrate();
        return storage;
    }

    static DataSource resettingNothing(Connection real) throws SQLException {
        Connection lent = mock(Connection.class, delegatesTo(real));
        doNothing().when(lent).close();
        DataSource pool = mock(DataSource.class);
        when(pool.getConnection()).thenReturn(lent);
        return pool;
    }

    private static List<Object> row(Connection connection, String query) {
        return DSL.using(connection).fetchSingle(query).intoList();
    }

    private static Map<String, String> sessionOf(Connection connection) {
        return DSL.using(connection)
                .fetch("""
                        set statement sql_big_selects = 1 for select * from information_schema.session_variables
                        where variable_name not in ('timestamp', 'rand_seed1', 'rand_seed2', 'warning_count', 'error_count')
                        limit 10000""")
                .intoMap(row -> row.get(0, String.class), row -> row.get(1, String.class));
    }
}
