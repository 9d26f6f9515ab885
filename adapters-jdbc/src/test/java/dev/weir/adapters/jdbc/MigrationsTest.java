package dev.weir.adapters.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.staging.Backlog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Weir's schema as a guest in a host's database, through a pool with autocommit off. */
class MigrationsTest {
    private static final DeviceId METER = DeviceId.of("meter");

    private final Pools pools = new Pools();

    @TempDir
    Path folder;

    private Engine engine;
    private String url;
    private DataSource source;

    @AfterEach
    void close() {
        pools.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void thePrefixStartsEachTableAndIndexAndTheHostsFlywayGoesOnBesideIt(Engine kind) throws Exception {
        open(kind);
        hostMigrates("V1__devices.sql", "CREATE TABLE devices (id INT);");
        List<String> hosts = tablesAndIndexes();

        storage("iot_").migrate();

        assertThat(tablesAndIndexes().stream().filter(name -> !hosts.contains(name)))
                .contains("iot_devices", "iot_readings_identity", "iot_store_migrations", "iot_staging_migrations")
                .allSatisfy(name -> assertThat(name).startsWith("iot_"));
        hostMigrates("V2__events.sql", "CREATE TABLE events (id INT);");
        assertThat(query("SELECT script FROM flyway_schema_history"))
                .containsExactly("V1__devices.sql", "V2__events.sql");
        assertWorks(storage("iot_"));
    }

    @ParameterizedTest
    @EnumSource
    void aHostsTableIsNeverTakenForWeirs(Engine kind) throws SQLException {
        open(kind);
        execute("CREATE TABLE devices (id INT); CREATE TABLE events (id INT);");

        assertThatThrownBy(storage("")::migrate)
                .isInstanceOf(StorageException.class)
                .hasMessage("the database has tables of its own named devices, events; give Weir another table prefix");
        assertThat(tablesAndIndexes()).containsExactlyInAnyOrder("devices", "events");
    }

    @ParameterizedTest
    @EnumSource
    void validatingAndExportingChangeNothing(Engine kind) throws SQLException {
        open(kind);

        assertThatThrownBy(storage("iot_")::validate)
                .isInstanceOf(StorageException.class)
                .hasMessage(
                        "the store schema lacks version %s, as iot_store_migrations shows; migrate it first",
                        kind == Engine.POSTGRESQL ? 3 : 1);
        assertThat(storage("iot_").pendingSql().store()).contains("iot_readings");
        assertThat(tablesAndIndexes()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theExportedSqlLeavesNothingForMigratingToDo(Engine kind) throws SQLException {
        open(kind);
        JdbcStorage storage = storage("iot_");
        PendingSql pending = storage.pendingSql();

        execute(pending.store());
        assertThatThrownBy(storage::validate).hasMessageStartingWith("the staging schema lacks version 1");
        execute(pending.staging());

        assertWorks(storage);
        assertThat(storage.pendingSql()).isEqualTo(new PendingSql("", ""));
        storage.migrate();
        assertThat(query("SELECT DISTINCT installed_by FROM iot_store_migrations"))
                .containsExactly("script");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void flywayCanAddALaterVersionToAnExportedHistory(Engine kind) throws Exception {
        open(kind);
        execute(storage("").pendingSql().staging());
        Files.writeString(folder.resolve("V999__later.sql"), "CREATE TABLE later (id INT);");

        Flyway.configure()
                .dataSource(source)
                .table("staging_migrations")
                .locations(
                        "classpath:dev/weir/adapters/jdbc/migration/"
                                + kind.name().toLowerCase(Locale.ROOT) + "/staging",
                        "filesystem:" + folder)
                .load()
                .migrate();

        assertThat(query("SELECT version FROM staging_migrations ORDER BY installed_rank"))
                .startsWith("1")
                .endsWith("999");
    }

    @Test
    void aSchemaMadeFromOtherScriptsIsRefused() throws SQLException {
        open(Engine.SQLITE);
        storage("").migrate();
        execute("UPDATE store_migrations SET checksum = 7;");

        assertThatThrownBy(storage("")::validate).hasMessageContaining("was made by another build of Weir");
        assertThatThrownBy(storage("")::migrate).hasMessageContaining("was made by another build of Weir");
    }

    @Test
    void aMigrationThatFailedHalfWayIsFinishedOnceItsCauseIsGone() throws SQLException {
        open(Engine.MARIADB);
        new Migrations(new Database(source, ""), "store").createHistory();
        execute("CREATE TABLE latest_cursor (id INT PRIMARY KEY, position BIGINT, in_the_way INT);");
        assertThatThrownBy(storage("")::migrate).hasMessageContaining("Column count");
        assertThat(query("SELECT success FROM store_migrations")).containsExactly("0");
        assertThatThrownBy(storage("")::validate).hasMessageContaining("lacks version 1");

        execute("ALTER TABLE latest_cursor DROP in_the_way;");
        storage("").migrate();

        assertWorks(storage(""));
        assertThat(tablesAndIndexes()).contains("tokens");
    }

    @ParameterizedTest
    @EnumSource
    void anUnfinishedCopyIsRefusedUntilItsMarkerIsGone(Engine kind) throws SQLException {
        open(kind);
        execute("CREATE TABLE iot_copy_in_progress (id INT);");
        storage("iot_").migrateUnchecked();

        assertThatThrownBy(storage("iot_")::migrate).hasMessageContaining("unfinished copy");
        assertThatThrownBy(storage("iot_")::validate).hasMessageContaining("unfinished copy");

        execute("DROP TABLE iot_copy_in_progress;");
        assertWorks(storage("iot_"));
    }

    @ParameterizedTest
    @EnumSource
    void halfAStoreIsRefusedUntilItsLossIsAccepted(Engine kind) {
        open(kind);
        DataSource staging = pools.open(kind.newDatabase(folder.resolve("staging.db")));
        JdbcStorage whole = JdbcStorage.builder(source).stagingIn(staging).build();
        assertThat(whole.exists()).isFalse();
        whole.migrate();
        assertThat(whole.exists()).isTrue();

        Map<String, JdbcStorage.Builder> halves = Map.of(
                "staging", JdbcStorage.builder(source).stagingIn(pools.open(kind.newDatabase(folder.resolve("a.db")))),
                "store",
                        JdbcStorage.builder(pools.open(kind.newDatabase(folder.resolve("b.db"))))
                                .stagingIn(staging));
        halves.forEach((lost, builder) -> {
            JdbcStorage half = builder.build();
            assertThatThrownBy(half::migrate)
                    .hasMessageContainingAll("part of the store is missing", lost + "_migrations", "recreateMissing()");
            assertThatThrownBy(half::exists).isInstanceOf(StorageException.class);

            half.recreateMissing();
            assertWorks(half);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aDroppedTableIsNoticedAndOnlyStagingCanBeMadeAgain(Engine kind) throws SQLException {
        open(kind);
        storage("").migrate();

        execute("DROP TABLE staging;");
        assertThatThrownBy(storage("")::migrate).hasMessageContaining("has no table staging; restore it, or go on");
        storage("").recreateMissing();
        assertWorks(storage(""));

        execute("DROP TABLE reading_keys;");
        assertThatThrownBy(storage("")::validate).hasMessageContaining("has no table reading_keys");
        assertThatThrownBy(storage("")::recreateMissing).hasMessageEndingWith("restore the store from a backup");
    }

    @Test
    void aFirstMigrationIsFinishedWhereverItWasInterrupted() throws SQLException {
        for (int allowed = 0; ; allowed++) {
            DataSource store = pools.open(Pools.sqlite(folder.resolve(allowed + "-store.db")));
            DataSource staging = pools.open(Pools.sqlite(folder.resolve(allowed + "-staging.db")));
            var connectionsLeft = new AtomicInteger(allowed);
            try {
                JdbcStorage.builder(failing(store, connectionsLeft))
                        .stagingIn(failing(staging, connectionsLeft))
                        .build()
                        .migrate();
                assertThat(allowed).isGreaterThan(10);
                return;
            } catch (StorageException interrupted) {
                JdbcStorage again =
                        JdbcStorage.builder(store).stagingIn(staging).build();
                again.migrate();
                assertWorks(again);
            }
            pools.close();
        }
    }

    private static DataSource failing(DataSource real, AtomicInteger connectionsLeft) throws SQLException {
        DataSource failing = mock(DataSource.class);
        when(failing.getConnection()).thenAnswer(call -> {
            if (connectionsLeft.getAndDecrement() <= 0) {
                throw new SQLException("the process is gone");
            }
            return real.getConnection();
        });
        return failing;
    }

    @Test
    void aSemicolonEndsAStatementUnlessItIsQuotedOrInAComment() {
        assertThat(Migration.statementsOf("-- it's one; or\nSELECT 'a;''b';\nDO $$ BEGIN x; END; $$;\nSELECT '$.a'\n"))
                .containsExactly("-- it's one; or\nSELECT 'a;''b';", "\nDO $$ BEGIN x; END; $$;", "\nSELECT '$.a'");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void anUpgradeDoesNotTakeAHostsTableForANewOneOfWeirs(Engine kind) throws SQLException {
        open(kind);
        String all = storage("").pendingSql().store();
        String firstDone = "SET success = TRUE WHERE version = '1';";
        execute(all.substring(0, all.indexOf(firstDone)) + firstDone);
        execute(storage("").pendingSql().staging());
        execute("CREATE TABLE timelines (id INT);");

        assertThatThrownBy(storage("")::migrate).hasMessageContaining("tables of its own named timelines;");

        execute("ALTER TABLE timelines RENAME TO own_timelines;");
        storage("").migrate();
        assertWorks(storage(""));
    }

    @ParameterizedTest
    @EnumSource
    void nodesThatMigrateAnEmptyDatabaseAtOnceAllSucceed(Engine kind) {
        open(kind);

        Stream.generate(() -> CompletableFuture.runAsync(storage("")::migrate, work -> new Thread(work).start()))
                .limit(5)
                .toList()
                .forEach(CompletableFuture::join);

        assertWorks(storage(""));
    }

    private void open(Engine kind) {
        engine = kind;
        url = kind.newDatabase(folder.resolve("host.db"));
        source = pools.open(url, config -> config.setAutoCommit(false));
    }

    private JdbcStorage storage(String prefix) {
        return JdbcStorage.builder(source).tablePrefix(prefix).build();
    }

    private void hostMigrates(String script, String sql) throws IOException {
        Files.writeString(folder.resolve(script), sql);
        Flyway.configure()
                .dataSource(source)
                .locations("filesystem:" + folder)
                .load()
                .migrate();
    }

    private static void assertWorks(JdbcStorage storage) {
        storage.validate();
        storage.registry().save(METER, device -> device, 1);
        assertThat(storage.registry().list(null, 10)).extracting(Device::id).containsExactly(METER);
        assertThat(storage.staging().backlog()).isEqualTo(Backlog.EMPTY);
    }

    /** Leaves out the indexes that the engine names. */
    private List<String> tablesAndIndexes() throws SQLException {
        return query(
                switch (engine) {
                    case SQLITE -> "SELECT name FROM sqlite_schema WHERE sql IS NOT NULL";
                    case POSTGRESQL ->
                        "SELECT relname FROM pg_class WHERE relnamespace = current_schema()::regnamespace";
                    case MARIADB -> """
                SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() UNION
                SELECT index_name FROM information_schema.statistics
                WHERE table_schema = DATABASE() AND index_name <> 'PRIMARY'""";
                });
    }

    private void execute(String script) throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection(engine == Engine.MARIADB ? url + "&allowMultiQueries=true" : url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    private List<String> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            var values = new ArrayList<String>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
