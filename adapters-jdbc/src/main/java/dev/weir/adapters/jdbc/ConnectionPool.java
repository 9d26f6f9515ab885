package dev.weir.adapters.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A data source, and what its first connection tells about the database behind it. */
final class ConnectionPool {
    private final DataSource source;
    private final String tablePrefix;
    private final boolean initialized;
    private final Problems problems;
    private volatile @Nullable Known known;

    /** @param initialized whether the source has already run {@link JdbcStorage#initSql} on each of its connections */
    ConnectionPool(DataSource source, String tablePrefix, boolean initialized, Problems problems) {
        this.source = source;
        this.tablePrefix = tablePrefix;
        this.initialized = initialized;
        this.problems = problems;
    }

    String tablePrefix() {
        return tablePrefix;
    }

    Problems problems() {
        return problems;
    }

    BorrowedConnection borrow() throws SQLException {
        return BorrowedConnection.from(source, known().context().dialect, initialized);
    }

    Known known() {
        Known found = known;
        if (found != null) {
            return found;
        }
        // Not under the lock, or callers would wait in turn for a database that is down.
        try (Connection connection = source.getConnection()) {
            Dialect dialect = Dialect.of(connection);
            if (!connection.getAutoCommit() && !BorrowedConnection.isHosts(connection, dialect)) {
                // The pool would otherwise roll back its own set-up of this connection, such as its schema.
                connection.commit();
            }
            return remember(new Known(new SharedContext(dialect, tablePrefix), dialect.files(connection)));
        } catch (SQLException e) {
            throw Database.failure(e);
        }
    }

    private synchronized Known remember(Known found) {
        if (known == null) {
            found.files().ifPresent(problems::watch);
            known = found;
        }
        return known;
    }

    record Known(SharedContext context, Optional<DatabaseFiles> files) {}
}
