package dev.weir.adapters.jdbc.pooled;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** The embedded store: two SQLite files in a folder. */
public final class SqliteFolder extends StoreLocation {
    // An index page that changes in each settlement is then copied to the database once in several. With more, the
    // flush that ends a checkpoint would keep the disk from staging, and so delay acknowledgements.
    private static final int STORE_CHECKPOINT_PAGES = 4_000;
    private static final int STAGING_CHECKPOINT_PAGES = 1_000;

    private final Path path;

    /** The caller creates the folder, and so chooses its permissions. */
    public SqliteFolder(Path path) {
        this.path = path;
    }

    public Path storeFile() {
        return path.resolve("weir.db");
    }

    Path stagingFile() {
        return path.resolve("staging.db");
    }

    Path path() {
        return path;
    }

    @Override
    public String description() {
        return "SQLite in " + path.toAbsolutePath().normalize();
    }

    @Override
    public boolean isShared() {
        return false;
    }

    /** In WAL mode each connection keeps a shared lock on the file. */
    @Override
    public boolean isInUse() throws IOException, SQLException {
        if (Files.notExists(storeFile())) {
            return false;
        }
        SqliteLibrary.load();
        var config = new SQLiteConfig();
        config.setBusyTimeout(0);
        try (Connection connection = config.createConnection(SqliteSource.url(storeFile()));
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA locking_mode = EXCLUSIVE");
            statement.execute("BEGIN EXCLUSIVE");
            return false;
        } catch (SQLException e) {
            if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code) {
                throw e;
            }
            return true;
        }
    }

    @Override
    public void replaceLostFiles() throws IOException {
        for (Path file : files()) {
            if (!hasContent(file)) {
                Files.deleteIfExists(logOf(file));
            }
        }
        createFiles();
    }

    @Override
    void requireFiles() throws IOException {
        if (!hasStore()) {
            throw new NoStoreException(path.toAbsolutePath().normalize() + " has no weir.db");
        }
    }

    @Override
    boolean isUnknownDatabase(SQLException failure) {
        return false;
    }

    @Override
    Sources sources() throws IOException {
        if (!hasStore()) {
            createFiles();
        }
        SqliteLibrary.load();
        return new Sources(
                new SqliteSource(storeFile(), STORE_CHECKPOINT_PAGES),
                new SqliteSource(stagingFile(), STAGING_CHECKPOINT_PAGES),
                true);
    }

    /** Counts the free pages within the files too, which SQLite fills before the files grow. */
    @Override
    long freeBytes(List<DataSource> pools) {
        return path.toFile().getUsableSpace()
                + pools.stream().mapToLong(SqliteFolder::freePageBytes).sum();
    }

    private static long freePageBytes(DataSource pool) {
        try (Connection connection = pool.getConnection()) {
            return Long.parseLong(SqliteSource.query(
                    connection, "select freelist_count * page_size from pragma_freelist_count, pragma_page_size"));
        } catch (SQLException e) {
            // The tasks that write report what is wrong with the database.
            return 0;
        }
    }

    /**
     * Tells whether either file has content.
     *
     * @throws IOException if the other is missing. It must not be opened then: SQLite would discard its write-ahead log.
     */
    private boolean hasStore() throws IOException {
        boolean hasStore = files().stream().anyMatch(file -> hasContent(file) || hasContent(logOf(file)));
        for (Path file : files()) {
            if (hasStore && (Files.notExists(file) || (hasContent(logOf(file)) && !hasContent(file)))) {
                throw new IOException(
                        "part of the store is missing: " + file.toAbsolutePath().normalize()
                                + " is gone or empty; restore it, or go on without what it held by running"
                                + " 'weir migrate --recreate-missing'");
            }
        }
        return hasStore;
    }

    /** Both exist before either has content, so that a crash cannot leave what looks like half a store. */
    private void createFiles() throws IOException {
        for (Path file : files()) {
            try {
                Files.createFile(file);
            } catch (FileAlreadyExistsException e) {
                // It is the half that is left, or another process is starting too.
            }
        }
    }

    private List<Path> files() {
        return List.of(storeFile(), stagingFile());
    }

    private static Path logOf(Path database) {
        return database.resolveSibling(database.getFileName() + "-wal");
    }

    private static boolean hasContent(Path file) {
        return file.toFile().length() > 0;
    }
}
