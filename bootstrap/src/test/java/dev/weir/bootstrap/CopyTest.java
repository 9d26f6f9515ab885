package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.adapters.cli.store.DataFolder;
import dev.weir.bootstrap.server.Server;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.storage.StoragePlugin;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CopyTest {

    @TempDir
    Path folder;

    private static Shell shell(Path data, Object... flags) {
        return new Shell(
                Stream.concat(Stream.of("--data", data), Arrays.stream(flags)).toArray());
    }

    @Test
    void anOldStoreOnMariaDbArrivesWholeInAFolderWithItsAdminToken() throws Exception {
        var old = new OldStore(StoreKind.MARIADB);
        Path data = folder.resolve("old");
        Shell weir = shell(data, old.install(data));
        String token = new DataFolder(data).adminTokenMadeIfAbsent();

        JsonNode copied = weir.json("copy", "--to-data", folder.resolve("new"));

        assertThat(copied.at("/tables/readings").asInt()).isEqualTo(18);
        try (Server server = OldStore.serve(folder.resolve("new"))) {
            var api = new Api(server.url(), token);
            old.assertAsSaved(api);
            OldStore.settle(server);
            old.assertSettled(api);
            old.assertCursorsGoOn(api);
            old.assertResendsAreDuplicates(server);
        }
    }

    @Test
    void theCopyHasTheSourcesTablePrefixUnlessItIsGivenAnother() throws Exception {
        try (Server server = Servers.start(folder.resolve("a"), "--table-prefix", "iot_")) {
            server.weir().devices().register(DeviceId.of("meter"));
        }

        shell(folder.resolve("a"), "--table-prefix", "iot_").out("copy", "--to-data", folder.resolve("b"));
        shell(folder.resolve("b"), "--table-prefix", "iot_")
                .out("copy", "--to-data", folder.resolve("c"), "--to-table-prefix", "");

        try (Server server = Servers.start(folder.resolve("c"))) {
            assertThat(OldStore.ids(Api.of(server).get("/devices"))).containsExactly("meter");
        }
    }

    /** A node that only receives holds no lease, and writes nothing while no device sends. */
    @ParameterizedTest
    @EnumSource
    void anIdleServerOnEitherStoreStopsTheCopy(StoreKind kind) throws Exception {
        Object[] flags = kind.flags();
        Path data = folder.resolve("served");
        Servers.start(folder.resolve("other")).close();
        try (Server server = OldStore.serve(data, flags)) {
            shell(data, flags)
                    .run("copy", "--to-data", folder.resolve("copy"))
                    .assertFailed(1, "connected to the source");
            shell(folder.resolve("other"))
                    .run(
                            "copy",
                            kind == StoreKind.SQLITE ? "--to-data" : "--to-db",
                            kind == StoreKind.SQLITE ? data : flags[1])
                    .assertFailed(1, "connected to the target");

            assertThat(Api.of(server).postReading("meter", "1", "{}")).isEqualTo(202);
        }
        assertThat(folder.resolve("copy")).doesNotExist();
    }

    @Test
    void itNeedsAStoreAndOneEmptyTarget() throws Exception {
        Path data = folder.resolve("data");
        Path used = folder.resolve("used");
        Shell weir = shell(data);
        weir.run("copy", "--to-data", used).assertFailed(1, "no store");
        Servers.start(data).close();
        String token;
        try (Server server = Servers.start(used)) {
            server.weir().devices().register(DeviceId.of("meter"));
            token = server.adminToken();
        }

        weir.run("copy").assertFailed(2, "either --to-data or --to-db");
        weir.run("copy", "--to-data", used, "--to-db", "x").assertFailed(2, "either --to-data or --to-db");
        weir.run("copy", "--to-db", "mariadb://127.0.0.1/weir").assertFailed(2, "--to-db must look like");
        weir.run("copy", "--to-data", used).assertFailed(1, "the target is not empty");
        assertThat(new DataFolder(used).adminToken()).contains(token);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void tablesOfTheLargestRowsGoToAServerAndBackInAHeapThatHoldsNeither(StoreKind kind) throws Exception {
        Path data = folder.resolve("data");
        shell(data).out("migrate");
        String numbers = "with recursive n(i) as (select 1 union all select i + 1 from n where i < %d) ";
        sql(
                data.resolve("staging.db"),
                numbers.formatted(9)
                        + "insert into staging (batch_id, message_count, received_at, packed_bytes, packed)"
                        + " select randomblob(16), 1, 0, 12582912, zeroblob(12582912) from n");
        sql(
                data.resolve("weir.db"),
                numbers.formatted(27)
                        + "insert into events (feed, position, appended_at, source, event_id, type, tombstone, payload_bytes, payload)"
                        + " select 'large', i, 0, 's', i, 't', false, 4194304, zeroblob(4194304) from n");
        String url = kind.newDatabase();
        Path back = folder.resolve("back");

        copyInSmallHeap("--data", data.toString(), "--to-db", url);
        copyInSmallHeap("--data", data.toString(), "--db", url, "--to-data", back.toString());

        assertThat(sql(back.resolve("staging.db"), "select count(*) from staging where packed = zeroblob(12582912)"))
                .isEqualTo(9);
        assertThat(sql(back.resolve("weir.db"), "select count(*) from events where payload = zeroblob(4194304)"))
                .isEqualTo(27);
    }

    private static void copyInSmallHeap(String... flags) throws Exception {
        ProcessBuilder command = WeirProcess.command("copy", List.of(flags));
        command.command().replaceAll(word -> word.startsWith("-Xmx") ? "-Xmx104m" : word);
        Process copy = command.redirectErrorStream(true).start();
        String output = new String(copy.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(copy.waitFor()).as(output).isZero();
    }

    /** Returns a query's one number. */
    private static int sql(Path file, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? statement.getResultSet().getInt(1) : 0;
        }
    }

    @Test
    void whatAPluginKeepsCannotBeCopied() throws Exception {
        Path data = folder.resolve("data");
        shell(data).out("migrate");
        Path services = Files.createDirectories(folder.resolve("classes/META-INF/services"));
        Files.writeString(services.resolve(StoragePlugin.class.getName()), PluginsTest.OwnStaging.class.getName());
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (var withPlugin =
                new URLClassLoader(new URL[] {folder.resolve("classes").toUri().toURL()}, original)) {
            Thread.currentThread().setContextClassLoader(withPlugin);

            shell(data).run("copy", "--to-data", folder.resolve("copy")).assertFailed(1, "cannot copy", "OwnStaging");
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
        assertThat(folder.resolve("copy")).doesNotExist();
    }
}
