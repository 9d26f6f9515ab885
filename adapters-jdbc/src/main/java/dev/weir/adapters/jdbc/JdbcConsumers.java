package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.FEED_CONSUMERS;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerFailure;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

final class JdbcConsumers implements ConsumerCursors {

    private final Database database;

    JdbcConsumers(Database database) {
        this.database = database;
    }

    @Override
    public List<ConsumerState> list() {
        return fetch(DSL.noCondition());
    }

    @Override
    public Optional<ConsumerState> find(String name) {
        return fetch(FEED_CONSUMERS.NAME.eq(name)).stream().findFirst();
    }

    private List<ConsumerState> fetch(Condition which) {
        return database.read(transaction -> transaction
                .sql()
                .select(
                        FEED_CONSUMERS.NAME,
                        FEED_CONSUMERS.FEED,
                        FEED_CONSUMERS.AFTER_ID,
                        FEED_CONSUMERS.FAILURES,
                        FEED_CONSUMERS.LAST_ERROR,
                        FEED_CONSUMERS.FAILED_AT,
                        FEED_CONSUMERS.FAILED_ENTRY)
                .from(FEED_CONSUMERS)
                .where(which)
                .orderBy(FEED_CONSUMERS.NAME)
                .fetch(row -> new ConsumerState(
                        row.value1(),
                        FeedName.of(row.value2()),
                        Cursor.parse(row.value3()),
                        row.value4(),
                        failure(row.value5(), row.value6(), row.value7()))));
    }

    private static @Nullable ConsumerFailure failure(@Nullable String error, long atMs, @Nullable String entry) {
        return error == null ? null : new ConsumerFailure(error, atMs, entry == null ? null : Cursor.parse(entry));
    }

    @Override
    public void create(String name, FeedName feed, Cursor start) {
        database.update(transaction -> {
            var insert = BulkInsert.absentInto(
                    transaction,
                    FEED_CONSUMERS,
                    List.of(FEED_CONSUMERS.NAME, FEED_CONSUMERS.FEED, FEED_CONSUMERS.AFTER_ID));
            insert.add(name, feed.value(), start.text());
            insert.flush();
        });
    }

    @Override
    public boolean advance(String name, Cursor from, Cursor to) {
        return database.write(transaction -> move(transaction.connection(), name, from, to));
    }

    /** Moves the consumer if it is at {@code from}, and then holds its lock. The connection may be the host's. */
    boolean move(Connection connection, String name, Cursor from, Cursor to) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("update " + database.tablePrefix()
                + "feed_consumers set after_id = ?, failures = 0 where name = ? and after_id = ?")) {
            update.setString(1, to.text());
            update.setString(2, name);
            update.setString(3, from.text());
            return update.executeUpdate() == 1;
        }
    }

    @Override
    public void fail(String name, Cursor at, ConsumerFailure failure) {
        Cursor entry = failure.entry();
        database.update(transaction -> transaction
                .sql()
                .update(FEED_CONSUMERS)
                .set(FEED_CONSUMERS.FAILURES, FEED_CONSUMERS.FAILURES.plus(1))
                .set(FEED_CONSUMERS.LAST_ERROR, failure.error())
                .set(FEED_CONSUMERS.FAILED_AT, failure.atMs())
                .set(FEED_CONSUMERS.FAILED_ENTRY, entry == null ? null : entry.text())
                .where(FEED_CONSUMERS.NAME.eq(name), FEED_CONSUMERS.AFTER_ID.eq(at.text()))
                .execute());
    }

    @Override
    public boolean lease(String name, long holder, long nowMs, long untilMs) {
        return 1
                == database.write(transaction -> transaction
                        .sql()
                        .update(FEED_CONSUMERS)
                        .set(FEED_CONSUMERS.HOLDER, holder)
                        .set(FEED_CONSUMERS.HELD_UNTIL, untilMs)
                        .where(FEED_CONSUMERS.NAME.eq(name))
                        .and(FEED_CONSUMERS
                                .HOLDER
                                .eq(holder)
                                .or(FEED_CONSUMERS.HELD_UNTIL.notBetween(nowMs + 1, nowMs + MAX_LEASE_MS)))
                        .execute());
    }

    @Override
    public boolean remove(String name) {
        return 1
                == database.write(transaction -> transaction
                        .sql()
                        .deleteFrom(FEED_CONSUMERS)
                        .where(FEED_CONSUMERS.NAME.eq(name))
                        .execute());
    }
}
