package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.application.Outbox;
import dev.weir.application.Weir;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Each transaction inserts an order, and then its event: through the outbox, or into a plain table. */
@Command(
        name = "outbox",
        description = "A host's transactions with an outbox append, beside the same with a plain insert.")
final class OutboxBenchmark implements Callable<Integer> {
    private static final int THREADS = 16;
    private static final FeedName ORDERS = FeedName.of("orders");

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--rounds", description = "Measured after two that warm up. Default: 5.")
    int rounds = 5;

    @Option(names = "--seconds", description = "Of each side in a round. Default: 3.")
    int seconds = 3;

    private final AtomicLong numbers = new AtomicLong();

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            try (var host = new HostSite(engine, THREADS + 4);
                    Weir weir = Weir.builder(host.storage).build()) {
                measure(host, weir);
            }
        }
        return 0;
    }

    private void measure(HostSite host, Weir weir) throws Exception {
        host.site.execute(
                "create table orders (id bigint primary key, body varchar(200))",
                "create table order_events (id bigint primary key, body varchar(200))");
        weir.feeds().create(ORDERS, FeedKind.EVENT);
        Outbox<Connection> outbox = weir.outbox(host.storage.transactions());
        weir.start();
        var plain = new ArrayList<Double>();
        var appending = new ArrayList<Double>();
        var appended = new LongAdder();
        for (int round = -2; round < rounds; round++) {
            double plainRate = rate(host, weir, () -> {}, (connection, id) -> insert(connection, "order_events", id));
            double outboxRate = rate(host, weir, outbox::committed, (connection, id) -> {
                outbox.append(connection, ORDERS, Event.of("shop", "" + id, "order", "o-" + id, Readings.payload(id)));
                appended.increment();
            });
            if (round >= 0) {
                plain.add(plainRate);
                appending.add(outboxRate);
            }
        }
        long published = weir.feeds().describe(ORDERS).lastPosition();
        Report.require(published == appended.sum(), published + " of " + appended + " events were published");
        double share = Report.median(appending) / Report.median(plain);
        Report.line(
                "%s: %,.0f transactions a second with an outbox append, %,.0f with a plain insert: %.0f%%",
                host.site.engine().title(), Report.median(appending), Report.median(plain), 100 * share);
        Report.target(share >= 0.8, "at least 80% of the plain insert");
    }

    /** The time runs until the outbox is empty. */
    private double rate(HostSite host, Weir weir, Runnable afterCommit, EventWrite event) throws Exception {
        long first = numbers.get();
        long start = System.nanoTime();
        Callable<Void> client = () -> {
            while (Report.secondsSince(start) < seconds) {
                try (Connection connection = host.pool.getConnection()) {
                    connection.setAutoCommit(false);
                    long id = numbers.incrementAndGet();
                    insert(connection, "orders", id);
                    event.write(connection, id);
                    connection.commit();
                }
                afterCommit.run();
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Void> ended : threads.invokeAll(Collections.nCopies(THREADS, client))) {
                ended.get();
            }
        } finally {
            threads.shutdown();
        }
        weir.keepHouse();
        return (numbers.get() - first) / Report.secondsSince(start);
    }

    private static void insert(Connection connection, String table, long id) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into " + table + " values (?, ?)")) {
            insert.setLong(1, id);
            insert.setString(2, new String(Readings.payload(id).bytes(), UTF_8));
            insert.executeUpdate();
        }
    }

    private interface EventWrite {
        void write(Connection connection, long id) throws SQLException;
    }
}
