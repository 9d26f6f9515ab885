package dev.weir.adapters.jdbc.pooled;

import dev.weir.adapters.jdbc.JdbcStorage;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/** Opens connections to an SQLite file, ready for Weir. It never creates the file. */
final class SqliteSource extends SQLiteDataSource {
    private static final int LOCK_WAIT_MS = 30_000;
    private static final int CACHE_KIB = 32_000;
    private static final int LOG_BYTES_KEPT = 128 << 20;

    private final int checkpointPages;

    /** @param checkpointPages how long the write-ahead log grows before it is copied to the database */
    SqliteSource(Path file, int checkpointPages) {
        super(existingOnly());
        this.checkpointPages = checkpointPages;
        setUrl(url(file));
        getConfig().setJournalMode(SQLiteConfig.JournalMode.WAL);
        getConfig().setCacheSize(-CACHE_KIB);
        getConfig().setJournalSizeLimit(LOG_BYTES_KEPT);
    }

    /** Opens the file as it is, with none of Weir's settings. */
    static Connection plain(Path file) throws SQLException {
        return existingOnly().createConnection(url(file));
    }

    static String url(Path file) {
        // As a URI, a question mark in the folder's name is not taken for the start of options.
        return "jdbc:sqlite:" + file.toUri();
    }

    /** Returns the one value that a query selects. */
    static String query(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                    JdbcStorage.initSql(connection) + "; pragma wal_autocheckpoint = " + checkpointPages);
            return connection;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    private static SQLiteConfig existingOnly() {
        var config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        // The driver locks each connection itself, so SQLite need not do it again for each value that is bound.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setBusyTimeout(LOCK_WAIT_MS);
        return config;
    }
}
