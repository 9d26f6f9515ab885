package dev.weir.bootstrap.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.application.Outbox;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The outbox and the JDBC consumer, with real threads, processes and databases. */
class HostTransactionsTest {
    private static final FeedName ORDERS = FeedName.of("orders");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "mariadb", "postgresql"})
    void thirtyTransactionsOnTenConnectionsPublishWhatCommitsInOrder(String engine) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(30);
        // No poll comes in time, so only the nudge can publish.
        try (var host = new Host(newDatabase(engine), Duration.ofMinutes(1))) {
            host.storage.feeds().create(ORDERS, Duration.ofDays(1));
            Outbox<Connection> outbox = host.weir.outbox(host.storage.transactions());
            host.weir.start();
            var allConnectionsTaken = new CountDownLatch(10);
            List<Callable<Object>> clients = IntStream.range(0, 30)
                    .<Callable<Object>>mapToObj(client -> () -> {
                        for (int order = 0; order < 4; order++) {
                            try (Connection connection = host.pool.getConnection()) {
                                connection.setAutoCommit(false);
                                allConnectionsTaken.countDown();
                                allConnectionsTaken.await();
                                placeOrder(outbox, connection, "client-" + client, order);
                            }
                            outbox.committed();
                        }
                        return client;
                    })
                    .toList();
            for (Future<Object> client : threads.invokeAll(clients)) {
                client.get();
            }

            await().until(() -> host.weir.status().outbox().backlog() == 0);
            Map<String, List<String>> idsByClient =
                    host.weir.feeds().read(FeedQuery.fromStart(ORDERS)).entries().stream()
                            .map(entry -> (Event) entry.content())
                            .collect(Collectors.groupingBy(
                                    Event::source, Collectors.mapping(Event::id, Collectors.toList())));
            assertThat(idsByClient.values()).hasSize(30).containsOnly(List.of("0a", "0b", "2a", "2b", "3a", "3b"));
        } finally {
            threads.shutdownNow();
        }
    }

    private static void placeOrder(Outbox<Connection> outbox, Connection connection, String client, int order)
            throws SQLException {
        int isolation = connection.getTransactionIsolation();
        Event first = Event.of(client, order + "a", "order", null, Payload.json("1"));
        outbox.append(connection, ORDERS, first);
        assertThatThrownBy(() -> outbox.append(connection, FeedName.of("oders"), first))
                .isInstanceOf(UnknownFeedException.class);
        outbox.append(connection, ORDERS, Event.of(client, order + "b", "order", null, Payload.json("2")));
        assertThat(connection.getAutoCommit()).isFalse();
        assertThat(connection.getTransactionIsolation()).isEqualTo(isolation);
        if (order == 1) {
            connection.rollback();
        } else {
            connection.commit();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "mariadb", "postgresql"})
    void aTableGetsEachReadingOnceThroughAKillAndWithTwoInstances(String engine) throws Exception {
        String url = newDatabase(engine);
        try (var first = new Host(url, Duration.ofMillis(10));
                var second = new Host(url, Duration.ofMillis(10))) {
            first.execute("create table measurements (number bigint)");
            DeviceId meter = DeviceId.of("meter-17");
            first.weir.devices().register(meter);
            first.weir.backfill(LongStream.rangeClosed(1, 300)
                    .mapToObj(time -> new Arrival(Message.timed(meter, "", time, Payload.json("1")), time, true))
                    .toList());
            first.weir.settle();

            ProcessBuilder command = JavaProcess.command(Host.class, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
            command.command().add(url);
            try (JavaProcess doomed = JavaProcess.start(command)) {
                doomed.await("hanging");
                doomed.kill();
            }
            assertThat(first.numbers("select count(*) from measurements")).containsExactly(20L);

            var batches = new AtomicInteger();
            for (Host host : List.of(first, second)) {
                host.fillMeasurements(
                        () -> assertThat(batches.incrementAndGet()).isNotEqualTo(5));
                host.weir.start();
            }
            await().until(() -> first.weir.consumers().list().get(0).lag() == 0);

            assertThat(first.numbers("select number from measurements order by number"))
                    .isEqualTo(LongStream.rangeClosed(1, 300).boxed().toList());
        }
    }

    private String newDatabase(String engine) {
        return switch (engine) {
            case "mariadb" -> MariaDbServer.shared().newDatabase();
            case "postgresql" -> PostgreSqlServer.shared().newSchema();
            default -> "jdbc:sqlite:" + folder.resolve("host.db") + "?journal_mode=WAL&busy_timeout=30000";
        };
    }
}
