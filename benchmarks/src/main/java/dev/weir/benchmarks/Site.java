package dev.weir.benchmarks;

import dev.weir.bootstrap.Store;
import dev.weir.testkit.Folders;
import dev.weir.testkit.mariadb.MariaDbServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A new, empty store with full durability, which is deleted on closing. MariaDB runs with its defaults. */
final class Site implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("weir-benchmark-");
    private final @Nullable MariaDbServer mariaDb;
    private final @Nullable String db;

    Site(Engine engine) throws IOException {
        mariaDb = engine == Engine.MARIADB ? MariaDbServer.start() : null;
        db = mariaDb == null ? null : mariaDb.newDatabase();
    }

    List<String> flags() {
        return db == null ? List.of("--data", folder.toString()) : List.of("--data", folder.toString(), "--db", db);
    }

    /** Opens the store in this process, with the server's own settings. */
    Store open() throws IOException {
        Store store = Store.at(folder, db);
        store.migrate();
        return store;
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                db == null ? "jdbc:sqlite:" + folder.resolve("weir.db") + "?journal_mode=WAL&synchronous=FULL" : db);
    }

    /** Only a store without readings may change its width. */
    void setBucketWidth(Duration width) throws SQLException {
        try (Connection connection = connect();
                PreparedStatement update = connection.prepareStatement("UPDATE ledger SET bucket_ms = ?")) {
            update.setLong(1, width.toMillis());
            update.executeUpdate();
        }
    }

    @Override
    public void close() {
        if (mariaDb != null) {
            mariaDb.close();
        }
        Folders.delete(folder);
    }

    enum Engine {
        SQLITE,
        MARIADB
    }
}
