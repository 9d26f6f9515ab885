package dev.weir.bootstrap.store;

import dev.weir.bootstrap.terminal.Progress;
import dev.weir.bootstrap.terminal.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** Copies the embedded store's two files as a crash at one moment would have left them, which Weir recovers from exactly. */
final class Backup {
    private static final int LOCK_WAIT_MS = 30_000;
    private static final int PAGES_PER_STEP = 1000;
    private static final int BUSY_PAUSE_MS = 100;

    private final Progress progress;
    private final long totalBytes;
    private long copiedBytes;

    private Backup(Progress progress, long totalBytes) {
        this.progress = progress;
        this.totalBytes = totalBytes;
    }

    /** Returns the copy's size in bytes. */
    static long copy(DataFolder from, DataFolder to, Progress progress) throws IOException {
        try (Stream<Path> files = Files.list(to.create().path())) {
            if (files.anyMatch(file -> !file.endsWith("lost+found"))) {
                throw new IOException(to.path() + " is not empty; name a new folder");
            }
        }
        SqliteLibrary.load();
        try {
            long bytes = draft(from, to, progress);
            Optional<String> token = from.adminToken();
            if (token.isPresent()) {
                to.adminToken(token.get());
            }
            // The store's name comes last, so a folder that has it is complete.
            for (Path file : List.of(to.stagingFile(), to.storeFile())) {
                Files.move(draftOf(file), file, StandardCopyOption.ATOMIC_MOVE);
            }
            return bytes;
        } catch (SQLException e) {
            throw new IOException("cannot copy " + from.path() + " to " + to.path() + ": " + e.getMessage(), e);
        } finally {
            Files.deleteIfExists(draftOf(to.stagingFile()));
            Files.deleteIfExists(draftOf(to.storeFile()));
        }
    }

    private static long draft(DataFolder from, DataFolder to, Progress progress) throws IOException, SQLException {
        try (Connection staging = open(from.stagingFile());
                Connection store = open(from.storeFile())) {
            long bytes;
            // While no batch can be staged or released, the store is at most one settlement ahead, and knows which.
            try (Connection lock = open(from.stagingFile())) {
                execute(lock, "BEGIN IMMEDIATE");
                bytes = beginSnapshot(staging) + beginSnapshot(store);
            }
            long free = Files.getFileStore(to.path()).getUsableSpace();
            if (free < bytes) {
                throw new IOException("the copy needs " + Words.count(bytes, "byte") + ", and " + to.path() + " has "
                        + Words.number(free) + " free");
            }
            var backup = new Backup(progress, bytes);
            backup.copy(staging, draftOf(to.stagingFile()));
            backup.copy(store, draftOf(to.storeFile()));
            return bytes;
        }
    }

    /** Returns its size in bytes. */
    private static long beginSnapshot(Connection database) throws SQLException {
        execute(database, "BEGIN");
        return Long.parseLong(ask(database, "PRAGMA page_count")) * pageBytes(database);
    }

    private void copy(Connection snapshot, Path file) throws SQLException, IOException {
        long pageBytes = pageBytes(snapshot);
        int result = snapshot.unwrap(SQLiteConnection.class)
                .getDatabase()
                .backup(
                        "main",
                        file.toAbsolutePath().toString(),
                        (pagesLeft, pages) -> {
                            long done = copiedBytes + (pages - pagesLeft) * pageBytes;
                            progress.update(done / 1_000_000, (double) done / totalBytes);
                        },
                        BUSY_PAUSE_MS,
                        LOCK_WAIT_MS / BUSY_PAUSE_MS,
                        PAGES_PER_STEP);
        if (result != SQLiteErrorCode.SQLITE_OK.code) {
            throw new SQLException(SQLiteErrorCode.getErrorCode(result).message);
        }
        long expected = Long.parseLong(ask(snapshot, "PRAGMA page_count")) * pageBytes;
        execute(snapshot, "ROLLBACK");
        // The driver does not report each way in which copying can stop early.
        if (Files.size(file) != expected) {
            throw new SQLException(
                    "the copy has " + Files.size(file) + " of " + expected + " bytes; is the disk full?");
        }
        copiedBytes += expected;
        try (Connection copy = open(file)) {
            String verdict = ask(copy, "PRAGMA quick_check(1)");
            if (!verdict.equals("ok")) {
                throw new SQLException("the copy is damaged, and the store may be: " + verdict);
            }
        }
    }

    private static Path draftOf(Path file) {
        return file.resolveSibling(file.getFileName() + ".partial");
    }

    private static Connection open(Path file) throws SQLException {
        var config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.setBusyTimeout(LOCK_WAIT_MS);
        return config.createConnection(Store.sqliteUrl(file));
    }

    private static long pageBytes(Connection database) throws SQLException {
        return Long.parseLong(ask(database, "PRAGMA page_size"));
    }

    private static void execute(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String ask(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet answer = statement.executeQuery(sql)) {
            answer.next();
            return answer.getString(1);
        }
    }
}
