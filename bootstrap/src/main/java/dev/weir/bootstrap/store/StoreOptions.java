package dev.weir.bootstrap.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the data is. */
public final class StoreOptions {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The folder for the embedded store and the admin token. Default: " + DataFolder.DEFAULT + ".")
    Path data = Path.of(DataFolder.DEFAULT);

    @Option(
            names = "--db",
            paramLabel = "JDBC_URL",
            description = "Store in MariaDB, as in jdbc:mariadb://127.0.0.1/weir?user=weir&password=secret.")
    @Nullable
    String db;

    @Mixin
    SchemaOptions schema = new SchemaOptions();

    public static StoreOptions at(Path data, @Nullable String db) {
        var options = new StoreOptions();
        options.data = data;
        options.db = db;
        return options;
    }

    public DataFolder folder() {
        return new DataFolder(data);
    }

    public Store store() throws IOException {
        return Store.at(data, db, schema);
    }

    /** A mistyped folder in a cron job would otherwise report for ever that there is nothing to do. */
    public Store existingStore() throws IOException {
        return db == null ? Store.at(existingFolder().path(), null, schema) : store();
    }

    DataFolder existingFolder() throws IOException {
        if (Files.notExists(folder().storeFile())) {
            throw new IOException("there is no store in " + data.toAbsolutePath() + "; name one with --data or --db");
        }
        return folder();
    }
}
