package dev.weir.bootstrap;

import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.util.Arrays;
import java.util.stream.Stream;

/** The engines, for tests that run on each. */
enum StoreKind {
    SQLITE,
    MARIADB,
    POSTGRESQL;

    /** Returns the URL of a new, empty database on the tests' server. */
    String newDatabase() {
        return switch (this) {
            case SQLITE -> throw new IllegalStateException("SQLite has no server");
            case MARIADB -> MariaDbServer.shared().newDatabase();
            case POSTGRESQL -> PostgreSqlServer.shared().newDatabase();
        };
    }

    /** Returns these flags, after those that select a new, empty store. */
    Object[] flags(Object... more) {
        Stream<String> store = this == SQLITE ? Stream.empty() : Stream.of("--db", newDatabase());
        return Stream.concat(store, Arrays.stream(more)).toArray();
    }
}
