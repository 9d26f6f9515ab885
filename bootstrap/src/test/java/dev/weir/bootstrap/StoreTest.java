package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bootstrap.server.Server;
import dev.weir.bootstrap.store.Store;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.Ports;
import dev.weir.testkit.mariadb.MariaDbServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mariadb.jdbc.Configuration;

/** The server's own connections to its database. */
class StoreTest {
    @TempDir
    Path data;

    @Test
    void settingsOutliveTheDriversOwnReconnectionAndStandBesideTheUrls() throws Exception {
        String plain = MariaDbServer.shared().newDatabase();
        String url = plain.replace("jdbc:mariadb:", "jdbc:mariadb:sequential:")
                + "&socketTimeout=4000&sessionVariables=sql_safe_updates=1,wait_timeout=77&initSql=set @own = 5";
        String settings = "SELECT CONCAT_WS(' ', @@idle_transaction_timeout, @@innodb_snapshot_isolation + 0,"
                + " @@sql_safe_updates + 0, @@wait_timeout, @own)";
        try (Store store = Store.at(data, url);
                Connection pooled = store.readingsPool().getConnection();
                Connection admin = DriverManager.getConnection(plain)) {
            String first = ask(pooled, "SELECT CONNECTION_ID()");
            assertThat(ask(pooled, settings)).isEqualTo("4 0 0 77 5");

            admin.createStatement().execute("KILL " + first);
            await().ignoreExceptions()
                    .until(() -> !ask(pooled, "SELECT CONNECTION_ID()").equals(first));

            assertThat(ask(pooled, settings)).isEqualTo("4 0 0 77 5");
        }
    }

    @Test
    void theDriverTriesEachHostOnceWithinFiveSecondsInAll() throws Exception {
        String url = MariaDbServer.shared()
                .newDatabase()
                .replace("jdbc:mariadb://", "jdbc:mariadb:sequential://127.0.0.1:" + Ports.free() + ",");
        try (Store store = Store.at(data, url);
                Connection pooled = store.readingsPool().getConnection()) {
            Configuration used = Configuration.parse(pooled.getMetaData().getURL());

            assertThat(used.retriesAllDown()).isEqualTo(2);
            assertThat(used.connectTimeout()).isEqualTo(2500);
        }
    }

    @Test
    void afterAllHostsWereDownAnyOneThatReturnsIsFound() throws Exception {
        try (var db = MariaDbServer.start()) {
            String url = db.newDatabase()
                    .replace("jdbc:mariadb://", "jdbc:mariadb:sequential://127.0.0.1:" + Ports.free() + ",");
            try (Server server = Servers.start(data, "--db", url)) {
                Api api = Api.of(server);
                api.admin("PUT", "/devices/meter", "{}");

                db.kill();
                assertThat(api.postReading("meter", "1", "{}")).isEqualTo(503);
                db.restart();

                await().atMost(Duration.ofSeconds(40)).until(() -> api.postReading("meter", "1", "{}") == 202);
            }
        }
    }

    @Test
    void transactionReplayIsRefusedInOneLine() {
        Servers.failToServe(data, "--db", MariaDbServer.shared().newDatabase() + "&transactionReplay=true")
                .assertFailed(1, "transactionReplay=true", "remove it");
    }

    @Test
    void sqliteFlushesEachCommitToItsLog() throws Exception {
        try (Store store = Store.at(data, null);
                Connection pooled = store.readingsPool().getConnection()) {
            assertThat(ask(
                            pooled,
                            "SELECT concat_ws(' ', journal_mode, synchronous, secure_delete)"
                                    + " FROM pragma_journal_mode, pragma_synchronous, pragma_secure_delete"))
                    .isEqualTo("wal 2 2");
        }
    }

    @Test
    void freedPagesCountAsFreeDisk() throws Exception {
        try (Store store = Store.at(data, null);
                Connection pooled = store.readingsPool().getConnection()) {
            pooled.createStatement().executeUpdate("CREATE TABLE big AS SELECT zeroblob(50000000); DROP TABLE big");

            // Others write to the same disk, so the two figures may be taken at different levels.
            await().untilAsserted(
                            () -> assertThat(store.freeBytes() - data.toFile().getUsableSpace())
                                    .isBetween(49_000_000L, 51_000_000L));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theManualsQueryFindsEachReadingFromItsStartTimeOn(StoreKind kind) throws Exception {
        Matcher query = Pattern.compile("```sql\\n(SELECT .*?);\\n```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/storage.md")));
        assertThat(query.find()).isTrue();
        Object[] flags = kind.flags();
        try (Server server = Servers.start(data, flags)) {
            DeviceId meter = DeviceId.of("meter-17");
            server.weir().devices().register(meter);
            for (String time : List.of("00:01", "00:03", "00:07")) {
                long timeMs = Instant.parse("2026-03-01T" + time + ":00Z").toEpochMilli();
                server.weir()
                        .receive(Message.timed(meter, "", timeMs, Payload.json('"' + time + '"')))
                        .join();
            }
            server.weir().settle();
        }

        var payloads = new ArrayList<String>();
        String url = flags.length == 0 ? "jdbc:sqlite:" + data.resolve("weir.db") : (String) flags[1];
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet rows = connection.createStatement().executeQuery(query.group(1))) {
            while (rows.next()) {
                payloads.add(new String(rows.getBytes("payload"), UTF_8));
            }
        }
        assertThat(payloads).containsExactly("\"00:03\"", "\"00:07\"");
    }

    private static String ask(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }
}
