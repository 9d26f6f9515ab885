package dev.weir.benchmarks.ingest;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "ingest",
        header = "Several of the scenarios above on one warm server for each store, which saves their warm-ups.",
        description = "The workload is 100-byte readings from 10,000 devices, ten seconds apart in device time, one a"
                + " frame, pipelined, 5%% resent. They share 1,000 connections, each of which reconnects as its next"
                + " device after 100 readings. The server has full durability and a heap of 256 MB.")
public final class IngestBenchmark extends Scenario {
    @Parameters(paramLabel = "SCENARIO", description = "Default: all of ${COMPLETION-CANDIDATES}.")
    List<Part> parts = List.of(Part.values());

    @Override
    void measure(Arena arena) throws Exception {
        for (Part part : parts.stream().sorted().toList()) {
            part.scenario().measure(arena);
        }
    }

    /** In the order of running: the footprint is taken before the hard cases store larger readings. */
    enum Part {
        SUSTAINED,
        LATENCY,
        BURST,
        FOOTPRINT,
        HTTP,
        HARD_CASES;

        Scenario scenario() {
            return switch (this) {
                case SUSTAINED -> new SustainedBenchmark();
                case LATENCY -> new LatencyBenchmark();
                case BURST -> new BurstBenchmark();
                case FOOTPRINT -> new FootprintBenchmark();
                case HTTP -> new HttpBenchmark();
                case HARD_CASES -> new HardCasesBenchmark();
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
