package dev.weir.benchmarks;

import dev.weir.bootstrap.store.Store;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "catch-up", description = "One reader pages through a long feed, beside bare SELECTs of the same rows.")
final class CatchUpBenchmark implements Callable<Integer> {
    private static final int PAGE = 1000;
    private static final int WARM_UP_PAGES = 500;

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--millions", description = "Default: 10.")
    int millions = 10;

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            try (var site = new Site(engine)) {
                try (Store store = site.open()) {
                    var messages = Readings.ofFleet(10_000, Duration.ofSeconds(10), false);
                    Report.line(
                            "%s: thousands stored a second, by million: %s",
                            engine, Readings.storeByMillion(store.storage(), messages, millions));
                }
                try (var node = new Node(site, List.of(), "--roles", "feeds")) {
                    List<Double> rates = readByMillion(node);
                    double bare = selectsPerSecond(site) / 1000;
                    Report.line(
                            "%s: thousands read a second, by million: %s; median %.2f x bare SELECTs (%.0f)",
                            engine, rates.stream().map(Math::round).toList(), Report.median(rates) / bare, bare);
                    Report.target(Collections.min(rates) >= 200, "200,000 a second or more, in every million");
                }
            }
        }
        return 0;
    }

    private List<Double> readByMillion(Node node) throws IOException {
        var warmUp = new FeedPages(node, "/feeds/readings");
        for (int page = 0; page < WARM_UP_PAGES; page++) {
            warmUp.read();
        }
        var pages = new FeedPages(node, "/feeds/readings");
        var rates = new ArrayList<Double>();
        long read = 0;
        for (int million = 1; million <= millions; million++) {
            long start = System.nanoTime();
            while (read < million * Readings.MILLION) {
                int entries = pages.read();
                Report.require(entries > 0, "the feed ended after " + read);
                read += entries;
            }
            rates.add(1000 / Report.secondsSince(start));
        }
        Report.require(pages.read() == 0 && read == millions * Readings.MILLION, "the feed has too many entries");
        return rates;
    }

    /** Fetches the last million rows a page at a time, with the columns that an entry shows. */
    private double selectsPerSecond(Site site) throws SQLException {
        try (Connection connection = site.connect();
                PreparedStatement select = connection.prepareStatement(
                        "SELECT position, stored_at, reading_time, received_at, device, message_id, media_type, payload"
                                + " FROM readings WHERE position > ? ORDER BY position LIMIT " + PAGE)) {
            long rows = 0;
            long start = System.nanoTime();
            for (long after = (millions - 1) * Readings.MILLION; after < millions * Readings.MILLION; after += PAGE) {
                select.setLong(1, after);
                try (ResultSet page = select.executeQuery()) {
                    for (; page.next(); rows++) {
                        for (int column = 1; column <= 4; column++) {
                            page.getLong(column);
                            page.getBytes(column + 4);
                        }
                    }
                }
            }
            return rows / Report.secondsSince(start);
        }
    }
}
