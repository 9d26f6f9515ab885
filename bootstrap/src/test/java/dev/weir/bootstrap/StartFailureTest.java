package dev.weir.bootstrap;

import dev.weir.adapters.jdbc.pooled.SqliteFolder;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartFailureTest {
    @TempDir
    Path data;

    @ParameterizedTest
    @ValueSource(strings = {"--http-port", "--tcp-port", "--teltonika-port", "--mqtt-port"})
    void aTakenPortIsOneLine(String flag) throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Servers.failToServe(data, flag, taken.getLocalPort())
                    .assertFailed(1, "cannot listen", "127.0.0.1:" + taken.getLocalPort());
        }
    }

    @Test
    void anUnreachableDatabaseIsOneLine() {
        int port = Ports.free();

        Servers.failToServe(data, "--db", "jdbc:mariadb://127.0.0.1:" + port + "/weir?user=a&password=b")
                .assertFailed(1, "the database failed", "127.0.0.1:" + port);
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1/weir", "jdbc:mysql://127.0.0.1/weir", "jdbc:mariadb://127.0.0.1:1"})
    void aWrongDatabaseUrlIsAnsweredWithTheRightShape(String url) {
        Servers.failToServe(data, "--db", url).assertFailed(2, "jdbc:mariadb://HOST:PORT/DATABASE");
    }

    @Test
    void aSchemaNewerThanTheProgramIsOneLine() throws Exception {
        Servers.start(data).close();
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + new SqliteFolder(data).storeFile());
                Statement sql = store.createStatement()) {
            sql.execute("INSERT INTO store_migrations"
                    + " (installed_rank, version, description, type, script, installed_by, execution_time, success)"
                    + " VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', '', 0, 1)");
        }

        Servers.failToServe(data).assertFailed(1, "version 99", "newer than this program");
    }

    @Test
    void aFileInPlaceOfTheDataFolderIsOneLine() throws IOException {
        Path file = Files.createFile(data.resolve("file"));

        Servers.failToServe(file).assertFailed(1, file.toString(), "not a folder");
    }
}
