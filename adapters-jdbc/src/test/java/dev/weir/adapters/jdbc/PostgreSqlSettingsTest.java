package dev.weir.adapters.jdbc;

import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.testkit.postgresql.PgBouncer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** What is PostgreSQL's own. {@link PostgreSqlTest} runs the contracts with a session that is set against Weir. */
class PostgreSqlSettingsTest {
    private static final DeviceId METER = DeviceId.of("meter");

    private final PostgreSqlServer server = PostgreSqlServer.shared();
    private final Pools pools = new Pools();

    @AfterEach
    void close() {
        pools.close();
    }

    @ParameterizedTest
    @CsvSource({"off, on", "local, local", "remote_apply, remote_apply"})
    void aWriteWaitsForTheFlushAndForAsMuchMoreAsTheHostAsks(String hosts, String weirs) {
        Database database = database(server.newSchema() + "&options=-c%20synchronous_commit=" + hosts);

        String within = database.write(transaction -> ask(transaction, "show synchronous_commit"));

        assertThat(within).isEqualTo(weirs);
    }

    @Test
    void theHostsSessionKeepsItsSettingsAndHasNoLockLeft() throws SQLException {
        String session = "select (select string_agg(name || '=' || setting, ' ' order by name) from pg_settings"
                + " where name not like 'plpgsql.%'),"
                + " (select count(*) from pg_locks where pid = pg_backend_pid() and locktype = 'advisory')";
        try (Connection real = DriverManager.getConnection(server.newSchema())) {
            real.createStatement().execute(PostgreSqlTest.AWKWARD_SESSION);
            List<Object> before = DSL.using(real).fetchSingle(session).intoList();
            JdbcStorage storage =
                    JdbcStorage.builder(SettingsTest.resettingNothing(real)).build();

            storage.migrate();
            assertThatThrownBy(() -> execute(storage.storeDatabase(), "drop table absent"))
                    .isInstanceOf(StorageException.class);

            assertThat(DSL.using(real).fetchSingle(session).intoList()).isEqualTo(before);
            assertThat(real.getAutoCommit()).isTrue();
        }
    }

    @Test
    void theHostsTimeOutsGiveWayToWeirs() {
        Database database = database(server.newSchema()
                + "&options=-c%20statement_timeout=2s%20-c%20idle_in_transaction_session_timeout=1h");

        String within = database.write(transaction -> ask(
                transaction,
                "select concat_ws(' ', current_setting('statement_timeout'), current_setting('lock_timeout'),"
                        + " current_setting('idle_in_transaction_session_timeout'))"));

        assertThat(within).isEqualTo("0 5s 10s");
    }

    @Test
    void theHostsStatementsInAWriteOfWeirsHaveItsOwnPlannerAndTimeOut() {
        Database database = database(server.newSchema() + "&options=-c%20statement_timeout=2s");

        String within = database.write(transaction -> {
            transaction.dialect().beforeHostSql(transaction.hostConnection());
            return ask(transaction, "select current_setting('statement_timeout') || current_setting('enable_seqscan')");
        });

        assertThat(within).isEqualTo("2son");
    }

    @Test
    void aReadSeesOneSnapshotThoughTheDefaultIsReadCommitted() {
        Database database = database(server.newSchema());
        execute(database, "create table notes (id int)");

        List<String> counts = database.read(transaction -> {
            String before = ask(transaction, "select count(*) from notes");
            execute(database, "insert into notes values (1)");
            return List.of(before, ask(transaction, "select count(*) from notes"));
        });

        assertThat(counts).containsExactly("0", "0");
    }

    @Test
    void aTransactionThatAnErrorAbortedNeverPassesForCommitted() {
        Database database = database(server.newSchema());
        execute(database, "create table notes (id int primary key)");

        assertThatThrownBy(() -> database.update(transaction -> {
                    transaction.sql().execute("insert into notes values (1)");
                    assertThatThrownBy(() -> transaction.sql().execute("insert into notes values (1)"))
                            .hasMessageContaining("duplicate key");
                }))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("aborted");
    }

    /** A COPY that gets no more data stands for any statement whose sender froze half way. */
    @Test
    void aWriteThatStalledWithinAStatementLosesItsLocksAndTheHostsDoesNot() throws SQLException {
        String url = server.newSchema();
        Database database = database(url);
        execute(database, "create table notes (id int)");
        Connection weirs = DriverManager.getConnection(url);
        try (Connection hosts = DriverManager.getConnection(url);
                Connection other = DriverManager.getConnection(url)) {
            weirs.setAutoCommit(false);
            PostgreSqlTransactions.begin(weirs, Access.WRITE);
            CopyIn stalled = weirs.unwrap(PGConnection.class).getCopyAPI().copyIn("copy notes from stdin");
            CopyIn slow = hosts.unwrap(PGConnection.class).getCopyAPI().copyIn("copy notes from stdin");
            String copying = "select count(*) from pg_locks where relation = 'notes'::regclass";

            PostgreSqlTransactions.endStalledWrites(other, Duration.ofHours(1));
            assertThat(DSL.using(other).fetchValue(copying)).isEqualTo(2L);
            await().pollInSameThread().until(() -> {
                PostgreSqlTransactions.endStalledWrites(other, Duration.ZERO);
                return DSL.using(other).fetchValue(copying).equals(1L);
            });

            assertThatThrownBy(stalled::endCopy).isInstanceOf(SQLException.class);
            assertThat(slow.endCopy()).isZero();
        } finally {
            weirs.abort(Runnable::run);
        }
    }

    @Test
    void aNodeTakesThoseLocksThoughItsSocketTimesOutSoonerThanAWaitForOneUsuallyDoes() throws SQLException {
        String url = server.newSchema();
        execute(database(url), "create table notes (id int); insert into notes values (1)");
        Database impatient = database(url + "&socketTimeout=2");
        Connection frozen = DriverManager.getConnection(url);
        try {
            frozen.setAutoCommit(false);
            PostgreSqlTransactions.begin(frozen, Access.WRITE);
            DSL.using(frozen).execute("update notes set id = 2");
            frozen.unwrap(PGConnection.class).getCopyAPI().copyIn("copy notes from stdin");

            await().atMost(Duration.ofSeconds(25))
                    .ignoreExceptionsInstanceOf(StorageException.class)
                    .until(() ->
                            impatient.write(write -> write.sql().execute("update notes set id = 3 where id = 1")) == 1);
        } finally {
            frozen.abort(Runnable::run);
        }
    }

    @Test
    void textIsStoredAsItIsButForTwoControlCharactersAndKeepsItsOrder() {
        JdbcStorage storage = migrated(server.newSchema());
        List<DeviceId> ids = Stream.of("B", "a", "a\0", "a\0\1", "a\1", "a\1\0", "a\1\1", "a\1\2", "a\2", "a\\0", "é")
                .map(DeviceId::of)
                .toList();

        storage.registry()
                .registerAbsent(ids.stream().map(id -> Device.plain(id, 0)).toList(), START_MS);

        assertThat(storage.registry().list(null, 20)).extracting(Device::id).isEqualTo(ids);
        assertThat(storage.registry().list(DeviceId.of("a\1\0"), 1))
                .extracting(Device::id)
                .containsExactly(DeviceId.of("a\1\1"));
        assertThat(ask(storage, "select count(*) from devices where device in ('B', 'a\\0', 'é', U&'a\\0001\\0001')"))
                .isEqualTo("4");
    }

    @Test
    void eachNameHasThePrefixInFullAndNoNumberComesFromASequence() {
        String prefix = "the_longest_prefix_here_";
        JdbcStorage storage = JdbcStorage.builder(pools.open(server.newSchema()))
                .tablePrefix(prefix)
                .build();
        storage.migrate();

        Map<String, String> kinds = storage.storeDatabase()
                .read(transaction -> transaction
                        .sql()
                        .fetch(
                                "select relname, relkind from pg_class where relnamespace = current_schema()::regnamespace")
                        .intoMap(row -> row.get(0, String.class), row -> row.get(1, String.class)));

        // PostgreSQL silently cuts a name to 63 bytes.
        assertThat(kinds.keySet())
                .contains(prefix + "readings_identity")
                .allSatisfy(name -> assertThat(name).startsWith(prefix).hasSizeLessThan(63));
        // The outbox's rows are numbered again once they have committed.
        assertThat(kinds)
                .allSatisfy((name, kind) -> assertThat(kind.equals("S") && !name.contains("outbox"))
                        .as(name)
                        .isFalse());
    }

    @Test
    void aNewSchemaAtTheFrontOfTheSearchPathDoesNotHideTheStore() {
        String url = server.newSchema();
        migrated(url).registry().save(METER, device -> device, START_MS);
        server.execute("create schema in_front");

        JdbcStorage storage = migrated(url.replace("currentSchema=", "currentSchema=in_front,"));

        assertThat(storage.registry().list(null, 10)).extracting(Device::id).containsExactly(METER);
    }

    @Test
    void theSchemaThatAPoolWithoutAutoCommitSetsOutlivesAFailedTransaction() {
        server.execute("create schema of_the_pool");
        var database = new Database(
                pools.open(server.url("postgres"), config -> {
                    config.setMaximumPoolSize(1);
                    config.setAutoCommit(false);
                    config.setSchema("of_the_pool");
                }),
                "");

        assertThatThrownBy(() -> execute(database, "drop table absent")).hasMessageContaining("absent");

        String schema = database.read(transaction -> ask(transaction, "select current_schema()"));
        assertThat(schema).isEqualTo("of_the_pool");
    }

    @Test
    void aDatabaseWhoseEncodingLacksCharactersIsRefused() {
        String latin = server.newDatabase("encoding 'LATIN1' locale_provider libc template template0");

        assertThatThrownBy(() -> migrated(latin))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("encoding is LATIN1");
    }

    @Test
    void aDatabaseWithoutAnEncodingKeepsAnyText() {
        JdbcStorage storage =
                migrated(server.newDatabase("encoding 'SQL_ASCII' locale_provider libc template template0"));

        storage.registry().save(METER, device -> device.withName("é📡"), START_MS);

        assertThat(storage.registry().list(null, 1)).extracting(Device::name).containsExactly("é📡");
    }

    @Test
    void aServerThatDoesNotFlushGetsAWarning() {
        Database database = database(server.newSchema());
        Callable<List<String>> warnings =
                () -> database.read(transaction -> transaction.dialect().durabilityWarnings(transaction.sql()));
        try {
            server.execute("alter system set fsync = off");
            server.execute("select pg_reload_conf()");
            await().until(warnings, List.of("PostgreSQL's fsync is off")::equals);
        } finally {
            server.execute("alter system reset fsync");
            server.execute("select pg_reload_conf()");
        }
        await().until(warnings, List::isEmpty);
    }

    @Test
    void aReadOnlyDatabaseCanBeReadAndAWriteSaysWhyItFails() {
        String url = server.newSchema();
        migrated(url).registry().save(METER, device -> device, START_MS);

        JdbcStorage storage = migrated(url + "&options=-c%20default_transaction_read_only=on");

        assertThat(storage.registry().list(null, 10)).hasSize(1);
        assertThatThrownBy(() -> storage.registry().remove(METER, Long.MAX_VALUE, START_MS))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("read-only");
    }

    /** The driver names a statement from its fifth use on, and this PgBouncer would then lose it. */
    @Test
    void allWorksBehindPgBouncerWithTheDriversDefaults() throws SQLException {
        try (var bouncer = new PgBouncer(server)) {
            String url = bouncer.inFrontOf(server.newDatabase());
            JdbcStorage storage = migrated(url);
            Database database = storage.storeDatabase();
            database.update(holdingOneSession -> storage.registry().list(null, 1));
            var sessions = new HashSet<String>();

            for (int i = 0; i < 12; i++) {
                storage.registry().save(DeviceId.of("meter" + i), device -> device, START_MS);
                sessions.add(ask(storage, "select pg_backend_pid()"));
                storage.registry().list(null, 1);
            }

            assertThat(storage.registry().list(null, 20)).hasSize(12);
            assertThat(sessions).hasSizeGreaterThan(1);
            assertThat(ask(storage, "select count(*) from pg_prepared_statements"))
                    .isEqualTo("0");
        }
    }

    private Database database(String url) {
        return new Database(pools.open(url), "");
    }

    private JdbcStorage migrated(String url) {
        JdbcStorage storage = JdbcStorage.builder(pools.open(url)).build();
        storage.migrate();
        return storage;
    }

    private static void execute(Database database, String sql) {
        database.update(transaction -> transaction.sql().execute(sql));
    }

    private static String ask(JdbcStorage storage, String query) {
        return storage.storeDatabase().read(transaction -> ask(transaction, query));
    }

    private static String ask(Transaction transaction, String query) {
        return transaction.sql().fetchSingle(query).get(0, String.class);
    }
}
