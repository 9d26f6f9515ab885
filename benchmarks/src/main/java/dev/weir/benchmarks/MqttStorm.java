package dev.weir.benchmarks;

import dev.weir.benchmarks.ingest.FleetNode;
import dev.weir.benchmarks.ingest.FleetProcess;
import dev.weir.benchmarks.ingest.FleetProgram;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The fleet and the slowed store of {@link StormBenchmark}, over MQTT. */
final class MqttStorm {
    private static final int DEVICES = 10_000;
    private static final int WINDOW = 16;
    private static final int BACKLOG_SECONDS = 20;

    @Option(names = "--slow", split = ",", description = "The step to slow in the storm. Default: staging,settling.")
    List<SlowStorage.Step> steps = List.of(SlowStorage.Step.STAGING, SlowStorage.Step.SETTLING);

    @Option(names = "--capacity", description = "Of the slowed step, in messages a second. Default: 3000.")
    int capacity = 3000;

    @Option(names = "--backlog", description = "Readings that each device holds in the storm. Default: 16.")
    int backlog = 16;

    @Option(names = "--keep-alive", description = "Of the storm's devices, in seconds. Default: 60.")
    int keepAliveSeconds = FleetProgram.Shape.USUAL_KEEP_ALIVE_SECONDS;

    void measure(FleetProgram program, Site.Engine engine) throws Exception {
        for (SlowStorage.Step step : steps) {
            Report.line(
                    "The storm on %s, %s slowed", engine.title(), step.name().toLowerCase(Locale.ROOT));
            String maxBacklog = "--max-backlog=" + capacity * BACKLOG_SECONDS;
            try (var weir = FleetNode.forMqtt(engine, SlowStorage.jvmOptions(step, capacity), maxBacklog)) {
                measure(program, weir);
            }
        }
    }

    private void measure(FleetProgram program, FleetNode weir) throws Exception {
        var health = new HealthProbe(weir.node());
        long readings = (long) DEVICES * backlog;
        long start = System.nanoTime();
        try (FleetProcess fleet =
                weir.connect(program, new FleetProgram.Shape(DEVICES, WINDOW, backlog, keepAliveSeconds))) {
            fleet.awaitAcknowledged(readings);
            double accepted = readings / Report.secondsSince(start);
            weir.awaitStored(fleet);
            double stored = readings / Report.secondsSince(start);
            int reconnections = fleet.counts().reconnections();
            Report.line(
                    "    accepted %,.0f/s (%.0f%% of capacity), stored %,.0f/s (%.0f%%); %,d reconnections; /health p99 %.0f ms",
                    accepted,
                    100 * accepted / capacity,
                    stored,
                    100 * stored / capacity,
                    reconnections,
                    Report.percentile(health.stop(), 99));
            weir.audit(fleet);
            Report.target(accepted >= 0.9 * capacity, "accepted at 90% of capacity or more");
            Report.target(reconnections <= DEVICES, "no reconnection loop: at most as many reconnections as devices");
        }
    }
}
