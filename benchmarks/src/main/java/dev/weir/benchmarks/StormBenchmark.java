package dev.weir.benchmarks;

import dev.weir.client.simulator.Counts;
import dev.weir.client.simulator.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "storm", description = "A whole fleet with backlogs comes back at once, to a store that is slowed.")
final class StormBenchmark implements Callable<Integer> {
    private static final int DEVICES = 10_000;
    // What the server may hold, in seconds of the slowed store's work: small, so that it must push back.
    private static final int BACKLOG_SECONDS = 20;

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--slow", split = ",", description = "The step to slow. Default: nothing,staging,settling.")
    List<SlowStorage.Step> steps = List.of(SlowStorage.Step.values());

    @Option(names = "--obey", split = ",", description = "Whether devices obey hints. Default: true,false.")
    List<Boolean> obedience = List.of(true, false);

    @Option(names = "--capacity", description = "Of the slowed step, in messages a second. Default: 3000.")
    int capacity = 3000;

    @Option(names = "--backlog", description = "Readings that each device holds. Default: 16.")
    int backlog = 16;

    @Option(names = "--trace", description = "Print the counts each second.")
    boolean trace;

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            for (SlowStorage.Step step : steps) {
                for (boolean obeys : step == SlowStorage.Step.NOTHING ? List.of(true) : obedience) {
                    String[] flags = step == SlowStorage.Step.NOTHING
                            ? new String[0]
                            : new String[] {"--max-backlog", Integer.toString(capacity * BACKLOG_SECONDS)};
                    try (var site = new Site(engine);
                            var node = new Node(site, SlowStorage.jvmOptions(step, capacity), flags)) {
                        measure(engine, step, node, obeys);
                    }
                }
            }
        }
        return 0;
    }

    private void measure(Site.Engine engine, SlowStorage.Step step, Node node, boolean obeys) throws Exception {
        String label = engine + ", " + step + " slowed, hints " + (obeys ? "obeyed" : "ignored");
        var health = new HealthProbe(node);
        long readings = (long) DEVICES * backlog;
        long start = System.nanoTime();
        try (Fleet fleet = node.fleet()
                .devices(DEVICES)
                .backlog(backlog)
                .readingsPerDevice(backlog)
                .obeyHints(obeys)
                .start()) {
            while (!fleet.awaitDrained(Duration.ofSeconds(1))) {
                if (trace) {
                    Report.line("%.0f s %s %s", Report.secondsSince(start), fleet.counts(), node.status());
                }
            }
            double acceptedRate = readings / Report.secondsSince(start);
            while (node.status().path("stored").asLong() < readings) {
                TimeUnit.MILLISECONDS.sleep(100);
            }
            double storedRate = readings / Report.secondsSince(start);
            List<Double> waitsMs = health.stop();
            Counts counts = fleet.counts();
            Report.line(
                    "%s: accepted %,.0f/s (%.0f%% of capacity), stored %,.0f/s (%.0f%%); %,d sent, %,d busy;"
                            + " /health p99 %.0f ms, max %.0f ms; %s",
                    label,
                    acceptedRate,
                    100 * acceptedRate / capacity,
                    storedRate,
                    100 * storedRate / capacity,
                    counts.sent(),
                    counts.busy(),
                    Report.percentile(waitsMs, 99),
                    Report.percentile(waitsMs, 100),
                    node.audit(fleet));
            if (step != SlowStorage.Step.NOTHING) {
                Report.target(acceptedRate >= 0.9 * capacity, "accepted at 90% of capacity or more");
                Report.target(Report.percentile(waitsMs, 99) <= 100, "/health within 100 ms at p99");
            }
        }
    }
}
