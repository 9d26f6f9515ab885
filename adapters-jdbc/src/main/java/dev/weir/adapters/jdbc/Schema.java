package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.STAGING;

import dev.weir.adapters.jdbc.schema.DefaultSchema;
import dev.weir.domain.failure.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jooq.Table;

/**
 * The tables of both parts of a store, which exist together or not at all.
 *
 * <p>Both histories of migrations are created before either gets a row. So a row in one without the other means that a
 * part was lost, and never that the first migration was interrupted.
 */
record Schema(Migrations store, Migrations staging) {
    private static final String WAY_ON = "restore it, or go on without what it held by running"
            + " 'weir migrate --recreate-missing' (in Java, JdbcStorage.recreateMissing())";

    Schema(Database store, Database staging) {
        this(new Migrations(store, "store"), new Migrations(staging, "staging"));
    }

    void requireBothPartsOrNeither() {
        requireBeside(store, staging);
        requireBeside(staging, store);
    }

    private static void requireBeside(Migrations part, Migrations other) {
        if (part.hasRun() && !other.hasHistory()) {
            throw missing(other, other.historyTable(), WAY_ON);
        }
    }

    void migrate() {
        parts().forEach(Migrations::createHistory);
        parts().forEach(Migrations::migrate);
        requireAllTables();
    }

    void validate() {
        parts().forEach(Migrations::validate);
        requireAllTables();
    }

    /** Lets {@link #migrate} create the staging table again if it was dropped. */
    void forgetDroppedStaging() {
        Database database = staging.database();
        if (!database.tables().contains(database.tablePrefix() + STAGING.getName())) {
            staging.dropHistory();
        }
    }

    private void requireAllTables() {
        requireTables(staging, List.of(STAGING), WAY_ON);
        List<Table<?>> rest = new ArrayList<>(DefaultSchema.DEFAULT_SCHEMA.getTables());
        // Weir reads none of its views, so it runs without them.
        rest.removeIf(table -> table.equals(STAGING) || table.getTableType().isView());
        requireTables(store, rest, "restore the store from a backup");
    }

    private static void requireTables(Migrations part, List<Table<?>> tables, String advice) {
        Set<String> found = part.database().tables();
        for (Table<?> table : tables) {
            String name = part.database().tablePrefix() + table.getName();
            if (!found.contains(name)) {
                throw missing(part, name, advice);
            }
        }
    }

    private static StorageException missing(Migrations part, String table, String advice) {
        return new StorageException(
                "part of the store is missing: " + part.database().name() + " has no table " + table + "; " + advice);
    }

    private List<Migrations> parts() {
        return List.of(store, staging);
    }
}
