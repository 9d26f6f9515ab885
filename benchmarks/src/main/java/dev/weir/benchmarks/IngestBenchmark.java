package dev.weir.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.client.simulator.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ingest",
        description = "Readings acknowledged and stored a second over TCP, beside the classic insert for each message.")
final class IngestBenchmark implements Callable<Integer> {
    private static final int CONNECTIONS = 1000;

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--warm-up", description = "Seconds. Default: 8.")
    int warmUpSeconds = 8;

    @Option(names = "--seconds", description = "Default: 15.")
    int seconds = 15;

    @Option(
            names = "--offer",
            split = ",",
            description = "Readings a second that the fleet makes; Infinity floods. Default: 60000,Infinity.")
    List<Double> offers = List.of(60_000.0, Double.POSITIVE_INFINITY);

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            double inline;
            try (var site = new Site(engine)) {
                inline = InlineInserts.perSecond(site, CONNECTIONS, Duration.ofSeconds(3));
            }
            Report.line("%s: inline %,.0f/s", engine, inline);
            for (double offer : offers) {
                try (var site = new Site(engine);
                        var node = new Node(site, List.of())) {
                    measure("%s, offered %.0f/s".formatted(engine, offer), node, offer, inline);
                }
            }
        }
        return 0;
    }

    private void measure(String label, Node node, double offer, double inline) throws Exception {
        try (Fleet fleet = node.fleet()
                .devices(CONNECTIONS)
                .steppingClock(Readings.START, Duration.ofSeconds(10))
                .rate(offer)
                .start()) {
            TimeUnit.SECONDS.sleep(warmUpSeconds);
            long storedBefore = node.status().path("stored").asLong();
            long acknowledgedBefore = fleet.counts().acknowledged();
            long start = System.nanoTime();
            TimeUnit.SECONDS.sleep(seconds);
            long acknowledged = fleet.counts().acknowledged() - acknowledgedBefore;
            JsonNode status = node.status();
            double elapsed = Report.secondsSince(start);
            long stored = status.path("stored").asLong() - storedBefore;
            Report.line(
                    "%s: Weir acknowledged %,.0f/s (%.0f x inline) while storing %,.0f/s (%.0f x inline)",
                    label,
                    acknowledged / elapsed,
                    acknowledged / elapsed / inline,
                    stored / elapsed,
                    stored / elapsed / inline);

            fleet.stopProducing();
            long backlog = node.status().path("backlog").asLong();
            long drainStart = System.nanoTime();
            while (node.status().path("backlog").asLong() > 0) {
                TimeUnit.MILLISECONDS.sleep(100);
            }
            Report.line(
                    "%s: then its backlog of %,d was stored at %,.0f/s",
                    label, backlog, backlog / Report.secondsSince(drainStart));
            Report.line("%s: %s", label, node.audit(fleet));
        }
    }
}
