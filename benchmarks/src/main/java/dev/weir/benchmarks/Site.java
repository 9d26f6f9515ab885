package dev.weir.benchmarks;

import dev.weir.adapters.jdbc.pooled.SqliteFolder;
import dev.weir.bootstrap.store.Store;
import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A new, empty store with full durability, which is deleted on closing. A server runs with its defaults. */
public final class Site implements AutoCloseable {
    private static final String SQLITE_SETTINGS = "?cache_size=-32000&busy_timeout=30000";

    private final ScratchFolder folder = new ScratchFolder();
    private final Engine engine;
    private final @Nullable MariaDbServer mariaDb;
    private final @Nullable PostgreSqlServer postgreSql;
    private final @Nullable String db;

    public Site(Engine engine) throws IOException {
        this.engine = engine;
        mariaDb = engine == Engine.MARIADB ? MariaDbServer.start() : null;
        postgreSql = engine == Engine.POSTGRESQL ? PostgreSqlServer.start() : null;
        if (postgreSql != null) {
            db = postgreSql.newDatabase();
        } else {
            db = mariaDb == null ? null : mariaDb.newDatabase();
        }
    }

    public Engine engine() {
        return engine;
    }

    public Path folder() {
        return folder.path();
    }

    List<String> flags() {
        return db == null
                ? List.of("--data", folder.path().toString())
                : List.of("--data", folder.path().toString(), "--db", db);
    }

    /** Opens the store in this process, with the server's own settings. */
    public Store open() throws IOException {
        Store store = Store.at(folder.path(), db);
        store.migrate();
        return store;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                switch (engine) {
                    case SQLITE -> "jdbc:sqlite:" + new SqliteFolder(folder.path()).storeFile() + SQLITE_SETTINGS;
                    case MARIADB -> db + "&useServerPrepStmts=true";
                    case POSTGRESQL -> db;
                });
    }

    /** Runs statements, each in a transaction of its own. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement sql = connection.createStatement()) {
            for (String statement : statements) {
                sql.execute(statement);
            }
        }
    }

    /** Returns the one row of a query for whole numbers, with 0 for null. */
    public long[] numbers(String query) throws SQLException {
        try (Connection connection = connect();
                Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery(query)) {
            Report.require(row.next(), "no row answers " + query);
            long[] values = new long[row.getMetaData().getColumnCount()];
            for (int column = 0; column < values.length; column++) {
                values[column] = row.getLong(column + 1);
            }
            return values;
        }
    }

    public long number(String query) throws SQLException {
        return numbers(query)[0];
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
        if (postgreSql != null) {
            postgreSql.close();
        }
        folder.close();
    }

    public enum Engine {
        SQLITE,
        MARIADB,
        POSTGRESQL;

        public String title() {
            return switch (this) {
                case SQLITE -> "SQLite";
                case MARIADB -> "MariaDB";
                case POSTGRESQL -> "PostgreSQL";
            };
        }
    }
}
