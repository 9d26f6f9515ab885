package dev.weir.adapters.cli.store;

import dev.weir.adapters.cli.options.Values;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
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
            description =
                    "Store in PostgreSQL or MariaDB, as in jdbc:postgresql://127.0.0.1/weir?user=weir&password=secret.")
    @Nullable
    String db;

    @Option(
            names = "--table-prefix",
            paramLabel = "PREFIX",
            description = "Start the name of each table and index with this, as in iot_. Default: none.")
    String tablePrefix = "";

    @Option(
            names = "--schema",
            paramLabel = "MODE",
            converter = SchemaModeName.class,
            description = "migrate, or validate to fail where the schema would have to change. Default: migrate.")
    SchemaMode schema = SchemaMode.MIGRATE;

    /** The flag that an error about the URL names. */
    String dbFlag = "--db";

    public static StoreOptions at(Path data, @Nullable String db) {
        var options = new StoreOptions();
        options.data = data;
        options.db = db;
        return options;
    }

    /** Returns the options for a copy of this store in the folder. */
    StoreOptions in(Path folder) {
        StoreOptions copy = at(folder, null);
        copy.tablePrefix = tablePrefix;
        return copy;
    }

    public DataFolder folder() {
        return new DataFolder(data);
    }

    /** Returns the JDBC URL, or null for the embedded store. */
    public @Nullable String db() {
        return db;
    }

    public String dbFlag() {
        return dbFlag;
    }

    public String tablePrefix() {
        return tablePrefix.strip();
    }

    public boolean mayChangeSchema() {
        return schema == SchemaMode.MIGRATE;
    }

    enum SchemaMode {
        MIGRATE,
        VALIDATE
    }

    static final class SchemaModeName implements ITypeConverter<SchemaMode> {
        @Override
        public SchemaMode convert(String text) {
            return Values.choice(SchemaMode.class, text);
        }
    }
}
