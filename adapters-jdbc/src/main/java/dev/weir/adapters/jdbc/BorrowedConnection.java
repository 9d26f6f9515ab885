package dev.weir.adapters.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalInt;
import javax.sql.DataSource;

/**
 * A connection with the settings that Weir relies on. Closing restores its original settings, since not every pool
 * resets it.
 */
final class BorrowedConnection implements AutoCloseable {
    private final Connection connection;
    private final Dialect dialect;
    private boolean owned;
    private boolean autoCommit;
    private OptionalInt isolation = OptionalInt.empty();
    private List<Setting> changed = List.of();

    private BorrowedConnection(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /**
     * Takes a connection from the pool.
     *
     * @param initialized whether the pool has already run {@link JdbcStorage#initSql} on each of its connections
     * @throws HostTransactionException if the connection is not Weir's to commit or change
     */
    static BorrowedConnection from(DataSource pool, Dialect dialect, boolean initialized) throws SQLException {
        var borrowed = new BorrowedConnection(pool.getConnection(), dialect);
        try {
            borrowed.configure(initialized);
            return borrowed;
        } catch (SQLException | RuntimeException e) {
            try (borrowed) {
                throw e;
            }
        }
    }

    static boolean isHosts(Connection connection, Dialect dialect) throws SQLException {
        return SpringTransactions.own(connection) || dialect.isInTransaction(connection);
    }

    private void configure(boolean initialized) throws SQLException {
        autoCommit = connection.getAutoCommit();
        if (isHosts(connection, dialect)) {
            throw new HostTransactionException();
        }
        owned = true;
        if (!initialized) {
            changed = dialect.settings(connection).stream()
                    .filter(Setting::isWrong)
                    .toList();
            assign(changed);
        }
        OptionalInt required = dialect.isolation();
        if (required.isPresent()) {
            int current = connection.getTransactionIsolation();
            if (current != required.getAsInt()) {
                isolation = OptionalInt.of(current);
                connection.setTransactionIsolation(required.getAsInt());
            }
        }
    }

    private void assign(List<Setting> settings) throws SQLException {
        if (!settings.isEmpty()) {
            dialect.assign(connection, settings);
        }
    }

    Connection connection() {
        return connection;
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            if (owned && !connection.isClosed()) {
                assign(changed.stream().map(Setting::reversed).toList());
                connection.setAutoCommit(autoCommit);
                if (isolation.isPresent()) {
                    connection.setTransactionIsolation(isolation.getAsInt());
                }
            }
        }
    }
}
