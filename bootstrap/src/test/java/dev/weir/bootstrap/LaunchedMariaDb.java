package dev.weir.bootstrap;

import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.mariadb.MariaDbServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A MariaDB of one's own that runs under a launcher, such as {@code strace}. */
record LaunchedMariaDb(MariaDbServer server, JavaProcess process, String url) implements AutoCloseable {

    static LaunchedMariaDb start(List<String> launcher, String... options) throws Exception {
        MariaDbServer server = MariaDbServer.start(options);
        String url = server.newDatabase();
        long pid = Long.parseLong(Files.readString(pathOf("pid_file", url)).strip());
        ProcessHandle.Info running = ProcessHandle.of(pid).orElseThrow().info();
        server.kill();

        var command = new ArrayList<>(launcher);
        command.add(running.command().orElseThrow());
        command.addAll(List.of(running.arguments().orElseThrow()));
        JavaProcess process = JavaProcess.start(new ProcessBuilder(command));
        process.await("ready for connections");
        return new LaunchedMariaDb(server, process, url);
    }

    Path dataFolder() throws SQLException {
        return pathOf("datadir", url);
    }

    @Override
    public void close() throws IOException {
        process.close();
        server.close();
    }

    private static Path pathOf(String variable, String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet row = connection.createStatement().executeQuery("SELECT @@" + variable)) {
            row.next();
            return Path.of(row.getString(1));
        }
    }
}
