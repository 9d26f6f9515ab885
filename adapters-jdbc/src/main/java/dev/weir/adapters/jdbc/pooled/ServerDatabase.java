package dev.weir.adapters.jdbc.pooled;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** A store in a database whose files are its server's. */
abstract sealed class ServerDatabase extends StoreLocation permits MariaDbDatabase, PostgreSqlDatabase {
    static final Duration CONNECT_WAIT = Duration.ofSeconds(5);
    // Without it, a stalled connection would hold its task for ever.
    static final Duration ANSWER_WAIT = Duration.ofSeconds(30);

    // A server takes a moment to notice that a client has gone.
    private static final int IN_USE_CHECKS = 20;
    private static final Duration PAUSE = Duration.ofMillis(100);

    abstract DataSource source();

    /** Returns a query that has a row for each other connection to the database. */
    abstract String otherConnections();

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public boolean isInUse() throws SQLException {
        try (Connection connection = source().getConnection();
                Statement statement = connection.createStatement()) {
            for (int check = 0; check < IN_USE_CHECKS; check++) {
                try (ResultSet others = statement.executeQuery(otherConnections())) {
                    if (!others.next()) {
                        return false;
                    }
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
            return true;
        }
    }

    @Override
    public void replaceLostFiles() {
        // The files are the server's.
    }

    @Override
    void requireFiles() {
        // The files are the server's.
    }

    @Override
    Sources sources() {
        // On MariaDB, switching auto-commit off and on again would cost each transaction two round trips.
        return new Sources(source(), source(), false);
    }

    @Override
    long freeBytes(List<DataSource> pools) {
        return Long.MAX_VALUE;
    }
}
