package dev.weir.bootstrap.store;

import java.io.IOException;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native library. The driver removes its copy only on a plain exit, so each kill would leave one. */
final class SqliteLibrary {
    private static final String FOLDER_PROPERTY = "org.sqlite.tmpdir";

    private SqliteLibrary() {}

    static synchronized void load() throws IOException {
        if (System.getProperty(FOLDER_PROPERTY) != null) {
            return;
        }
        try (var folder = TemporaryFolder.create("weir-sqlite-")) {
            System.setProperty(FOLDER_PROPERTY, folder.path().toString());
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new IOException("cannot load SQLite: " + e.getMessage(), e);
        }
    }
}
