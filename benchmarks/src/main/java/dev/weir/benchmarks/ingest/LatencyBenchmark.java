package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.client.simulator.Fleet;
import dev.weir.client.simulator.FleetBuilder;
import dev.weir.client.simulator.Latency;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "latency",
        header = "The wait for an acknowledgement at half the sustained rate.",
        description = "The sustained rate is measured first, and then half of it is offered on a fixed schedule. A"
                + " wait runs from when its reading was due, not from when it was sent, so stalls and reconnections"
                + " count against each reading that they hold up.")
public final class LatencyBenchmark extends Scenario {
    private static final int TARGET_MS = 25;

    @Option(names = "--rate", description = "Offer this many readings a second instead.")
    @Nullable
    Double rate;

    @Option(
            names = "--at-once",
            split = ",",
            description = "Readings of one device that fall due together, and so share a packet. Default: 10,1.")
    List<Integer> groupSizes = List.of(10, 1);

    @Override
    void measure(Arena arena) throws Exception {
        double offered = rate == null ? arena.sustained().median() / 2 : rate;
        for (int atOnce : groupSizes) {
            String label = arena.label(
                    String.format(Locale.ROOT, "acknowledgement p99 at %,.0f/s, %d at once", offered, atOnce));
            arena.results.atMost(arena.results.once(label, () -> offer(label, offered, atOnce, arena)), TARGET_MS);
        }
    }

    private static Figure offer(String label, double offered, int atOnce, Arena arena) throws Exception {
        WeirServer server = arena.weir();
        FleetBuilder fleet = server.fleet().rate(offered).readingsAtOnce(atOnce);
        try (var load = new FleetLoad(server, fleet)) {
            // Small commits take other paths than a flood's, which the compiler has to go over again.
            TimeUnit.SECONDS.sleep(arena.options.warmUpSeconds / 2);
            Figure p99 = server.profiled(
                    label,
                    () -> arena.rounds.repeat(label, " ms", () -> round(server, load.fleet, arena.options.seconds)));
            load.finishAndAudit();
            return p99;
        }
    }

    private static double round(WeirServer server, Fleet fleet, int seconds) throws Exception {
        var cpu = new CpuUse();
        fleet.resetLatency();
        TimeUnit.SECONDS.sleep(seconds);
        // A stall at the round's end must count too, so the round lasts until the server answers again.
        long due = fleet.counts().produced();
        Rounds.await(() -> fleet.counts().acknowledged(), due);
        Latency waits = fleet.latency();
        Report.line(
                "    median %.1f ms, p99 %.1f ms, max %.1f ms; %s; backlog %,d",
                ms(waits, 50),
                ms(waits, 99),
                ms(waits, 100),
                cpu.toString(),
                server.status().backlog());
        return ms(waits, 99);
    }

    private static double ms(Latency waits, double percent) {
        return waits.percentile(percent).toNanos() / 1e6;
    }
}
