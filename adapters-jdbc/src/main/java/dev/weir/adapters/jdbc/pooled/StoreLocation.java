package dev.weir.adapters.jdbc.pooled;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Where a store is, with what differs between engines in connecting to it. */
public abstract sealed class StoreLocation permits SqliteFolder, ServerDatabase {
    StoreLocation() {}

    /**
     * Returns the database at the URL if there is one, else the embedded store in the folder.
     *
     * @param urlSetting what to call the URL in an error
     */
    public static StoreLocation of(Path folder, @Nullable String url, String urlSetting) {
        return url == null ? new SqliteFolder(folder) : at(url.strip(), urlSetting);
    }

    private static StoreLocation at(String url, String urlSetting) {
        if (url.startsWith(PostgreSqlDatabase.SCHEME)) {
            return new PostgreSqlDatabase(url, urlSetting);
        }
        if (url.startsWith(MariaDbDatabase.SCHEME)) {
            return new MariaDbDatabase(url, urlSetting);
        }
        throw new IllegalArgumentException(urlSetting + " must look like jdbc:postgresql://HOST:PORT/DATABASE or"
                + " jdbc:mariadb://HOST:PORT/DATABASE; for SQLite, name a data folder instead");
    }

    /** Names the engine and the place, without any password. */
    public abstract String description();

    /** Tells whether other machines may use the store. */
    public abstract boolean isShared();

    /** Tells whether another program is connected, even an idle one. Ask before this process opens the store. */
    public abstract boolean isInUse() throws IOException, SQLException;

    /** Puts an empty file in the place of each lost one, so that what is left of the store can be opened. */
    public abstract void replaceLostFiles() throws IOException;

    /** Fails if it is evident without connecting that there is no store. */
    abstract void requireFiles() throws IOException;

    /** Tells whether connecting failed because the database does not exist. */
    abstract boolean isUnknownDatabase(SQLException failure);

    /** Creates any files that a new store needs, and does not connect yet. */
    abstract Sources sources() throws IOException;

    /** Returns how much the store can still grow, or {@link Long#MAX_VALUE} if that is unknown. */
    abstract long freeBytes(List<DataSource> pools);

    /** Unpooled connections, and the auto-commit mode in which a pool should keep them. */
    record Sources(DataSource readings, DataSource staging, boolean autoCommit) {}
}
