package dev.weir.bootstrap;

import dev.weir.testkit.mariadb.MariaDbServer;
import java.util.Arrays;
import java.util.stream.Stream;

/** The two stores, for tests that run on each. */
enum StoreKind {
    SQLITE,
    MARIADB;

    /** Returns these flags, after those that select a new, empty store. */
    Object[] flags(Object... more) {
        Stream<String> store = this == SQLITE
                ? Stream.empty()
                : Stream.of("--db", MariaDbServer.shared().newDatabase());
        return Stream.concat(store, Arrays.stream(more)).toArray();
    }
}
