package dev.weir.benchmarks;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Each round waits the same time, so the queries that the server makes on a timer count about alike for any crowd. */
@Command(name = "waiters", description = "The time until each of a crowd of waiting clients has a new entry.")
final class WaitersBenchmark implements Callable<Integer> {
    private static final int ROUNDS = 3;
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(2500);

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--clients", split = ",", description = "Default: 10,10000.")
    List<Integer> crowds = List.of(10, 10_000);

    @Option(names = "--warm-up-rounds", description = "Of long polls with the largest crowd, on a new JVM. Default: 6.")
    int warmUpRounds = 6;

    private int sequence;

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            try (var site = new Site(engine);
                    var node = new Node(site, List.of());
                    var probe = new ProbeDevice(node)) {
                try (var crowd = new Crowd(node, Collections.max(crowds))) {
                    List<Long> coldMs = measure(node, probe, crowd, Following.LONG_POLL, warmUpRounds);
                    Report.line("%s, warming up: %s", engine, coldMs);
                }
                for (Following way : Following.values()) {
                    for (int clients : crowds) {
                        try (var crowd = new Crowd(node, clients)) {
                            long before = engine == Site.Engine.MARIADB ? selects(site) : 0;
                            List<Long> waitsMs = measure(node, probe, crowd, way, ROUNDS);
                            String queries =
                                    engine == Site.Engine.MARIADB ? "; " + (selects(site) - before) + " SELECTs" : "";
                            Report.line(
                                    "%s, %s, %,d clients: ms from sending to the last client, by round: %s%s",
                                    engine, way, clients, waitsMs, queries);
                            Report.target(
                                    Collections.max(waitsMs) <= 1000, "each client within a second, in every round");
                        }
                    }
                }
            }
        }
        return 0;
    }

    private List<Long> measure(Node node, ProbeDevice probe, Crowd crowd, Following way, int rounds) throws Exception {
        var waitsMs = new ArrayList<Long>();
        for (int round = 1; round <= rounds; round++) {
            long start = System.nanoTime();
            if (way == Following.LONG_POLL) {
                crowd.get(node.endOfReadings() + "&timeout=30000", "*/*");
            } else if (round == 1) {
                crowd.get(node.endOfReadings(), "text/event-stream");
            }
            TimeUnit.NANOSECONDS.sleep(start + ROUND_NANOS - System.nanoTime());
            long sent = System.nanoTime();
            probe.send(++sequence);
            crowd.await("\"messageid\":\"" + sequence + "\"");
            waitsMs.add(Math.round(1000 * Report.secondsSince(sent)));
        }
        return waitsMs;
    }

    private static long selects(Site site) throws SQLException {
        try (Connection connection = site.connect();
                Statement sql = connection.createStatement();
                ResultSet status = sql.executeQuery("SHOW GLOBAL STATUS LIKE 'Com_select'")) {
            status.next();
            return status.getLong(2);
        }
    }
}
