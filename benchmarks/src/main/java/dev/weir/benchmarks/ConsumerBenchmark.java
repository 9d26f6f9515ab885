package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.application.Role;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Subscription;
import dev.weir.domain.message.Message;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Both sides insert the same rows with the same code, 1,000 to a transaction. The bare one has them in memory. */
@Command(name = "consumer", description = "A JDBC consumer that inserts each reading, beside bare batched inserts.")
final class ConsumerBenchmark implements Callable<Integer> {
    private static final int DEVICES = 1000;

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--rounds", description = "Measured after two that warm up. Default: 5.")
    int rounds = 5;

    @Option(names = "--readings", description = "Default: 200,000.")
    int readings = 200_000;

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            try (var host = new HostSite(engine, 10)) {
                measure(host);
            }
        }
        return 0;
    }

    private void measure(HostSite host) throws Exception {
        Readings.store(host.storage, ConsumerBenchmark::reading, 0, readings);
        List<Page> pages = readAll(host);
        var bare = new ArrayList<Double>();
        var consuming = new ArrayList<Double>();
        for (int round = -2; round < rounds; round++) {
            double bareRate = rate(host, () -> insertAll(host, pages));
            double consumerRate = rate(host, () -> consumeAll(host));
            if (round >= 0) {
                bare.add(bareRate);
                consuming.add(consumerRate);
            }
        }
        double share = Report.median(consuming) / Report.median(bare);
        Report.line(
                "%s: %,.0f readings a second through a consumer, %,.0f by bare batched inserts: %.0f%%",
                host.site.engine().title(), Report.median(consuming), Report.median(bare), 100 * share);
        Report.target(share >= 0.5, "at least half of bare batched inserts");
    }

    private static Message reading(long number) {
        long timeMs = Readings.START.toEpochMilli() + number / DEVICES * 1000;
        return Message.timed(DeviceId.of("meter-" + number % DEVICES), "", timeMs, Readings.payload(number));
    }

    private static List<Page> readAll(HostSite host) {
        try (Weir weir = Weir.builder(host.storage).build()) {

            FeedQuery query = FeedQuery.fromStart(FeedName.READINGS);
            return Stream.iterate(
                            weir.feeds().read(query),
                            page -> !page.entries().isEmpty(),
                            page -> weir.feeds().read(query.from(page.next())))
                    .toList();
        }
    }

    private double rate(HostSite host, Filling filling) throws Exception {
        host.site.execute(
                "drop table if exists measurements",
                "create table measurements (device varchar(128), measured_at bigint, body varchar(200),"
                        + " primary key (device, measured_at))");
        long start = System.nanoTime();
        filling.run();
        double rate = readings / Report.secondsSince(start);
        long rows = host.site.number("select count(*) from measurements");
        Report.require(rows == readings, rows + " rows for " + readings + " readings");
        return rate;
    }

    private static void insertAll(HostSite host, List<Page> pages) throws SQLException {
        try (Connection connection = host.pool.getConnection()) {
            connection.setAutoCommit(false);
            for (Page page : pages) {
                insert(connection, page);
                connection.commit();
            }
        }
    }

    private static void consumeAll(HostSite host) {
        var done = new CompletableFuture<Void>();
        try (Weir weir = Weir.builder(host.storage).roles(Set.of(Role.FEEDS)).build()) {
            weir.consumers().remove("measurements");
            weir.consumers()
                    .subscribe(
                            Subscription.of("measurements", FeedName.READINGS),
                            host.storage.transactions(),
                            (connection, batch) -> {
                                insert(connection, batch);
                                if (batch.reachesEnd()) {
                                    done.complete(null);
                                }
                            });
            weir.start();
            done.orTimeout(5, TimeUnit.MINUTES).join();
        }
    }

    private static void insert(Connection connection, Page batch) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into measurements values (?, ?, ?)")) {
            for (Entry entry : batch.entries()) {
                Message message = ((Content.OfReading) entry.content()).message();
                insert.setString(1, message.device().value());
                insert.setLong(2, requireNonNull(message.deviceTime()).epochMs());
                insert.setString(3, new String(message.payload().bytes(), UTF_8));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private interface Filling {
        void run() throws SQLException;
    }
}
