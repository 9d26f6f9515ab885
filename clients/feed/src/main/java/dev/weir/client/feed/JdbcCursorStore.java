package dev.weir.client.feed;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class JdbcCursorStore implements CursorStore {
    // Lower case only, since MariaDB would take two names that differ in case for one.
    private static final Pattern NAME = Pattern.compile("[a-z0-9._-]{1,128}");

    private final Connection connection;
    private final String consumer;
    private @Nullable String known;

    private JdbcCursorStore(Connection connection, String consumer) {
        this.connection = connection;
        this.consumer = consumer;
    }

    static CursorStore open(Connection connection, String consumer) throws IOException {
        if (!NAME.matcher(consumer).matches()) {
            throw new IllegalArgumentException(
                    "a consumer's name is 1 to 128 of a-z, 0-9, '.', '-' and '_', not '" + consumer + "'");
        }
        var store = new JdbcCursorStore(connection, consumer);
        store.commit(() -> store.execute("CREATE TABLE IF NOT EXISTS weir_cursors"
                + " (consumer VARCHAR(128) NOT NULL PRIMARY KEY, last_event_id VARCHAR(255) NOT NULL)"));
        store.load();
        return store;
    }

    @Override
    public Optional<String> load() throws IOException {
        try (PreparedStatement query =
                connection.prepareStatement("SELECT last_event_id FROM weir_cursors WHERE consumer = ?")) {
            // A handler that failed has left half a page behind.
            rollBack();
            query.setString(1, consumer);
            try (ResultSet row = query.executeQuery()) {
                known = row.next() ? row.getString(1) : null;
            }
            // The query's snapshot must not stay open while the feed is quiet.
            rollBack();
            return Optional.ofNullable(known);
        } catch (SQLException e) {
            throw failure("load", e);
        }
    }

    @Override
    public void save(String cursor) throws IOException {
        String from = known;
        commit(() -> {
            if (from == null) {
                execute("INSERT INTO weir_cursors (consumer, last_event_id) VALUES (?, ?)", consumer, cursor);
                return;
            }
            String move = "UPDATE weir_cursors SET last_event_id = ? WHERE consumer = ? AND last_event_id = ?";
            if (execute(move, cursor, consumer, from) == 0) {
                throw new SQLException("another consumer of that name has moved it");
            }
        });
        known = cursor;
    }

    @Override
    public void clear() throws IOException {
        commit(() -> execute("DELETE FROM weir_cursors WHERE consumer = ?", consumer));
        known = null;
    }

    private void commit(Change change) throws IOException {
        try {
            change.apply();
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        } catch (SQLException e) {
            try {
                rollBack();
            } catch (SQLException second) {
                e.addSuppressed(second);
            }
            throw failure("save", e);
        }
    }

    private void rollBack() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
    }

    private int execute(String sql, String... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setString(i + 1, values[i]);
            }
            return statement.executeUpdate();
        }
    }

    private IOException failure(String verb, SQLException cause) {
        return new IOException("cannot " + verb + " the cursor of " + consumer + ": " + cause.getMessage(), cause);
    }

    private interface Change {
        void apply() throws SQLException;
    }
}
