package dev.weir.bootstrap.store;

import dev.weir.adapters.cli.store.FolderLock;
import dev.weir.adapters.cli.store.OpenStore;
import dev.weir.adapters.cli.store.StoreOptions;
import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.adapters.jdbc.PendingSql;
import dev.weir.adapters.jdbc.pooled.NoStoreException;
import dev.weir.adapters.jdbc.pooled.PooledStorage;
import dev.weir.adapters.jdbc.pooled.StoreLocation;
import dev.weir.domain.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The JDBC adapter, wrapped in the storage plug-ins on the class path. */
public final class Store implements OpenStore {
    private final PooledStorage pooled;
    private final StoreOptions options;
    private @Nullable StoragePlugins plugins;

    private Store(PooledStorage pooled, StoreOptions options) {
        this.pooled = pooled;
        this.options = options;
    }

    /** Opens the store at the URL if there is one, else in the folder, with the default settings. */
    public static Store at(Path data, @Nullable String url) throws IOException {
        return open(StoreOptions.at(data, url));
    }

    /** Returns a store that connects when it is first used. {@link #migrate} creates it if there is none. */
    public static Store open(StoreOptions options) throws IOException {
        return new Store(PooledStorage.open(prepare(options), options.tablePrefix()), options);
    }

    static Store openExisting(StoreOptions options) throws IOException {
        try {
            return new Store(PooledStorage.openExisting(locate(options), options.tablePrefix()), options);
        } catch (NoStoreException e) {
            throw new IOException(
                    "there is no store here: " + e.getMessage() + "; check --data, --db and --table-prefix", e);
        }
    }

    static Store recreateMissing(StoreOptions options) throws IOException {
        prepare(options).replaceLostFiles();
        Store store = open(options);
        try {
            store.changeSchema(store.jdbc()::recreateMissing);
            return store;
        } catch (IOException | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    static StoreLocation locate(StoreOptions options) {
        return StoreLocation.of(options.folder().path(), options.db(), options.dbFlag());
    }

    /** Creates the data folder if the store is to be in it. */
    private static StoreLocation prepare(StoreOptions options) throws IOException {
        StoreLocation location = locate(options);
        if (!location.isShared()) {
            options.folder().create();
        }
        return location;
    }

    @Override
    public Storage storage() {
        return plugins().storage();
    }

    /** The first call starts them. */
    private synchronized StoragePlugins plugins() {
        if (plugins == null) {
            plugins = new StoragePlugins(jdbc());
        }
        return plugins;
    }

    /** Returns the storage without any plug-in. */
    JdbcStorage jdbc() {
        return pooled.jdbc();
    }

    /** Returns the pool through which readings are stored. */
    public DataSource readingsPool() {
        return pooled.readingsPool();
    }

    @Override
    public void migrate() throws IOException {
        if (options.mayChangeSchema()) {
            OlderServer.requireStopped(this, options.folder());
            changeSchema(jdbc()::migrate);
        } else {
            jdbc().validate();
        }
    }

    private void changeSchema(FolderLock.Work change) throws IOException {
        if (isShared()) {
            change.run();
        } else {
            // A long migration would outlast another process's wait for SQLite's own lock.
            FolderLock.holding(options.folder(), change);
        }
    }

    @Override
    public String pendingSql() {
        PendingSql pending = jdbc().pendingSql();
        return pending.store() + pending.staging();
    }

    @Override
    public String description() {
        return pooled.location().description() + plugins().description();
    }

    /** Tells whether other machines may use it. */
    public boolean isShared() {
        return pooled.location().isShared();
    }

    @Override
    public long freeBytes() {
        return pooled.freeBytes();
    }

    @Override
    public synchronized void close() {
        try (pooled) {
            if (plugins != null) {
                plugins.close();
            }
        }
    }
}
