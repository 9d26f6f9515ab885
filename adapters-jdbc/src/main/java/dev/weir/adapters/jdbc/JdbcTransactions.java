package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Transactions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Joins the host's writes to Weir's. On the host's connection it uses plain SQL, which each engine reads alike. */
final class JdbcTransactions implements Transactions<Connection> {

    private final Database database;
    private final JdbcConsumers cursors;
    private final String beginWriting;
    private final String selectFeed;
    private final String insertRow;

    JdbcTransactions(Database database) {
        this.database = database;
        cursors = new JdbcConsumers(database);
        String prefix = database.tablePrefix();
        beginWriting = "delete from " + prefix + "feed_outbox where 1 = 0";
        selectFeed = "select retention_ms from " + prefix + "feeds where name = ?";
        insertRow = "insert into " + prefix + "feed_outbox"
                + " (feed, state_feed, queued_at, event_count, byte_count, events) values (?, ?, ?, ?, ?, ?)";
    }

    @Override
    public Optional<FeedKind> kindOf(Connection connection, FeedName name) {
        try (Statement statement = connection.createStatement();
                PreparedStatement select = connection.prepareStatement(selectFeed)) {
            // SQLite waits for its write lock only in a transaction that has not read yet.
            statement.executeUpdate(beginWriting);
            select.setString(1, name.value());
            try (ResultSet feed = select.executeQuery()) {
                return feed.next()
                        ? Optional.of(feed.getObject(1) == null ? FeedKind.STATE : FeedKind.EVENT)
                        : Optional.empty();
            }
        } catch (SQLException e) {
            throw Database.failure(e);
        }
    }

    @Override
    public void enqueue(Connection connection, FeedName name, FeedKind kind, List<Event> events, long nowMs) {
        byte[] bytes = OutboxFormat.encode(events);
        // Escaped, this still fits the least max_allowed_packet that Weir accepts. More would end the host's
        // connection.
        if (bytes.length > MAX_ENQUEUED_BYTES) {
            throw new IllegalArgumentException("the events take " + bytes.length + " bytes; the limit is "
                    + MAX_ENQUEUED_BYTES + " for one call, so append them in several");
        }
        try (PreparedStatement insert = connection.prepareStatement(insertRow)) {
            requireTransaction(connection);
            insert.setString(1, name.value());
            insert.setBoolean(2, kind == FeedKind.STATE);
            insert.setLong(3, nowMs);
            insert.setInt(4, events.size());
            insert.setInt(5, bytes.length);
            insert.setBytes(6, bytes);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw Database.failure(e);
        }
    }

    @Override
    public boolean advance(String consumer, Cursor from, Cursor to, Consumer<Connection> work) {
        return database.runningCallerCode().write(transaction -> {
            Connection connection = transaction.hostConnection();
            transaction.dialect().beforeHostSql(connection);
            return advanceAround(connection, consumer, from, to, () -> ConnectionGuard.lend(connection, work));
        });
    }

    @Override
    public boolean advance(Connection connection, String consumer, Cursor from, Cursor to, Runnable work) {
        try {
            requireTransaction(connection);
            return advanceAround(connection, consumer, from, to, work::run);
        } catch (SQLException e) {
            throw Database.failure(e);
        }
    }

    /** The cursor is locked first and moved last, so that a commit which Weir cannot prevent skips no entry. */
    private boolean advanceAround(Connection connection, String consumer, Cursor from, Cursor to, HostWork work)
            throws SQLException {
        if (!cursors.move(connection, consumer, from, from)) {
            return false;
        }
        Savepoint begun = connection.setSavepoint("weir_consumer");
        work.run();
        requireSameTransaction(connection, begun);
        return cursors.move(connection, consumer, from, to);
    }

    private static void requireTransaction(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            throw new IllegalArgumentException("the connection is in no transaction: turn auto-commit off");
        }
    }

    private static void requireSameTransaction(Connection connection, Savepoint begun) {
        try {
            connection.releaseSavepoint(begun);
        } catch (SQLException e) {
            throw new StorageException(
                    "the transaction ended while the handler ran, as it can after DDL, an error that was caught, or a"
                            + " long pause: " + e.getMessage(),
                    e);
        }
    }

    private interface HostWork {
        void run() throws SQLException;
    }
}
