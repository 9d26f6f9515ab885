package dev.weir.adapters.jdbc;

import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.nio.file.Path;

/** The engines that a test runs on. */
enum Engine {
    SQLITE,
    MARIADB,
    POSTGRESQL;

    /** Returns the URL of an empty database, which is this file if the engine needs one. */
    String newDatabase(Path file) {
        return switch (this) {
            case SQLITE -> Pools.sqlite(file);
            case MARIADB -> MariaDbServer.shared().newDatabase();
            case POSTGRESQL -> PostgreSqlServer.shared().newSchema();
        };
    }
}
