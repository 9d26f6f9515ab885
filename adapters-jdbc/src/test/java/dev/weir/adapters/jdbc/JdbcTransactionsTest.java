package dev.weir.adapters.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.storage.Storage;
import dev.weir.testkit.contract.ConsumersContract;
import dev.weir.testkit.contract.OutboxContract;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The outbox's and the consumers' contracts on each engine, and what only JDBC can show. */
class JdbcTransactionsTest {

    @Nested
    class OnSqlite extends OnEngine {
        OnSqlite() {
            super(Engine.SQLITE);
        }
    }

    @Nested
    class OnMariaDb extends OnEngine {
        OnMariaDb() {
            super(Engine.MARIADB);
        }
    }

    @Nested
    class OnPostgreSql extends OnEngine {
        OnPostgreSql() {
            super(Engine.POSTGRESQL);
        }
    }

    abstract static class OnEngine implements OutboxContract<Connection>, ConsumersContract<Connection> {
        private static final Cursor START = new Cursor(1, 0, 0);
        private static final Cursor NEXT = new Cursor(1, 1, 1);
        private static final FeedName ORDERS = FeedName.of("orders");

        private final Engine engine;
        private final Pools pools = new Pools();
        private Path folder;
        private DataSource source;
        private JdbcStorage storage;

        OnEngine(Engine engine) {
            this.engine = engine;
        }

        @BeforeEach
        void open(@TempDir Path temporary) {
            folder = temporary;
            source = pools.open(engine.newDatabase(folder.resolve("store.db")));
            reopen();
            storage.migrate();
            Connection connection = begin();
            execute(connection, "create table effects (name varchar(20))");
            commit(connection);
        }

        @AfterEach
        void close() {
            pools.close();
        }

        @Test
        void anAppendThatWouldCommitByItselfIsRefused() throws SQLException {
            List<Event> events = List.of(Event.of("shop", "1", "order", "o-1", Payload.json("{}")));
            try (Connection connection = source.getConnection()) {
                connection.setAutoCommit(true);

                assertThatThrownBy(() -> storage.transactions().enqueue(connection, ORDERS, FeedKind.EVENT, events, 0))
                        .hasMessageContaining("turn auto-commit off");
            }
            assertThat(storage.outbox().orElseThrow().status(0).backlog()).isZero();
        }

        @Test
        void aHandlerCannotEndItsTransactionByAnyWayEvenIfItCatchesTheRefusal() {
            storage.consumers().orElseThrow().create("billing", FeedName.READINGS, START);
            List<Sql> ways = List.of(
                    Connection::commit,
                    Connection::rollback,
                    connection -> connection.setAutoCommit(true),
                    connection -> connection.unwrap(Connection.class).commit(),
                    connection -> connection.getMetaData().getConnection().commit(),
                    connection -> connection
                            .createStatement()
                            .executeQuery("select 1")
                            .getStatement()
                            .getConnection()
                            .commit(),
                    connection -> connection.createStatement().execute(" COMMIT"),
                    connection -> connection.prepareStatement("rollback").execute());

            for (Sql way : ways) {
                assertThatThrownBy(() -> advance(connection -> {
                            write(connection, "early");
                            assertThatThrownBy(() -> way.run(connection)).hasMessageContaining("is refused");
                        }))
                        .hasMessageContaining("is refused: Weir commits this transaction");
            }
            assertThatThrownBy(() -> advance(connection -> {
                        write(connection, "early");
                        execute(connection, "/* unseen */ rollback");
                    }))
                    .hasMessageContaining("the transaction ended while the handler ran");
            assertThat(written()).isEmpty();

            var kept = new AtomicReference<Connection>();
            assertThat(advance(connection -> {
                        kept.set(connection);
                        connection.close();
                        Savepoint savepoint = connection.setSavepoint();
                        write(connection, "undone");
                        connection.rollback(savepoint);
                        storage.feeds().list();
                        write(connection, "kept");
                    }))
                    .isTrue();
            assertThat(written()).containsExactly("kept");
            assertThatThrownBy(kept.get()::createStatement).hasMessageContaining("only for use while its handler runs");
        }

        @Test
        void aCopyKeepsCursorsAndQueuedEventsAheadOfLaterOnes() {
            JdbcStorage old = JdbcStorage.builder(pools.open(Pools.sqlite(folder.resolve("old.db"))))
                    .build();
            old.migrate();
            old.feeds().create(ORDERS, Duration.ofDays(1));
            old.consumers().orElseThrow().create("billing", ORDERS, NEXT);
            old.storeDatabase()
                    .update(transaction ->
                            List.of("1", "2").forEach(id -> enqueue(old, transaction.hostConnection(), id, 1)));

            StoreCopy.copy(old, storage, (rows, total) -> {});
            Connection connection = begin();
            assertThatThrownBy(() -> enqueue(storage, connection, "huge", 7 << 20))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("append them in several");
            enqueue(storage, connection, "3", 1);
            commit(connection);
            storage.outbox().orElseThrow().publish(0);

            assertThat(storage.feeds()
                            .scan(ORDERS, 0, Filter.ALL, PageLimit.FULL)
                            .entries())
                    .map(entry -> ((Event) entry.content()).id())
                    .containsExactly("1", "2", "3");
            assertThat(storage.consumers().orElseThrow().list())
                    .containsExactly(new ConsumerState("billing", ORDERS, NEXT, 0, null));
        }

        private static void enqueue(JdbcStorage in, Connection connection, String id, int bytes) {
            var event = Event.of("shop", id, "order", null, Payload.of("image/png", new byte[bytes]));
            in.transactions().enqueue(connection, ORDERS, FeedKind.EVENT, List.of(event), 0);
        }

        private boolean advance(Sql work) {
            return transactions().advance("billing", START, NEXT, connection -> run(connection, work));
        }

        @Override
        public Storage storage() {
            return storage;
        }

        @Override
        public void reopen() {
            storage = JdbcStorage.builder(source).tablePrefix("iot_").build();
        }

        @Override
        public Transactions<Connection> transactions() {
            return storage.transactions();
        }

        @Override
        public boolean hasConcurrentWriters() {
            return engine != Engine.SQLITE;
        }

        @Override
        public Connection begin() {
            try {
                Connection connection = source.getConnection();
                connection.setAutoCommit(false);
                return connection;
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public void commit(Connection connection) {
            run(connection, Connection::commit);
            run(connection, Connection::close);
        }

        @Override
        public void rollBack(Connection connection) {
            run(connection, Connection::rollback);
            run(connection, Connection::close);
        }

        @Override
        public void write(Connection connection, String value) {
            execute(connection, "insert into effects values ('" + value + "')");
        }

        @Override
        public List<String> written() {
            return storage.storeDatabase()
                    .read(transaction ->
                            transaction.sql().fetch("select name from effects").getValues(0, String.class));
        }

        private static void execute(Connection connection, String sql) {
            run(connection, open -> {
                try (Statement statement = open.createStatement()) {
                    statement.execute(sql);
                }
            });
        }

        private static void run(Connection connection, Sql work) {
            try {
                work.run(connection);
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        }
    }

    private interface Sql {
        void run(Connection connection) throws SQLException;
    }
}
