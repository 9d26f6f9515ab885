package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;

@Command(
        name = "burst",
        header = "Readings acknowledged a second over TCP, beside NATS JetStream and simple staging.",
        description = "In each round the fleet floods a warm server, which starts with no backlog and settles as it"
                + " goes; the backlog is stored before the next round. Resends are sent but not counted. Simple"
                + " staging is one committed insert a message on MariaDB. " + JetStreamPeer.CAVEAT + ".")
public final class BurstBenchmark extends Scenario {
    private static final String GROUP = "Acknowledged a second, in a burst";

    @Override
    void measure(Arena arena) throws Exception {
        String label = arena.label("acknowledged in a burst");
        Figure weir = arena.results.once(label, () -> floods(label, arena));
        arena.results.draw(new Chart.Bar(GROUP, "Weir on " + arena.engine.title(), true, weir));
        if (arena.options.alone) {
            return;
        }
        Figure jetStream = arena.peer(
                "JetStream (no flush before an acknowledgement; ids kept two minutes)",
                () -> new JetStreamPeer(arena.options.natsConnections));
        Figure staging =
                arena.peer("simple staging on MariaDB", () -> new SimpleStaging().start(arena.options.peerThreads));
        arena.results.atLeast(weir, 2, jetStream);
        arena.results.atLeast(weir, 12, staging);
        arena.results.draw(new Chart.Bar(GROUP, "NATS JetStream (not flushed)", false, jetStream));
        arena.results.draw(new Chart.Bar(GROUP, "Simple staging on MariaDB", false, staging));
    }

    private static Figure floods(String label, Arena arena) throws Exception {
        WeirServer server = arena.weir();
        try (var load = new FleetLoad(server, server.fleet())) {
            arena.rounds.run(load, 1);
            load.fleet.allow(0);
            Figure rate = server.profiled(
                    label,
                    () -> arena.rounds.repeat(
                            label, Figure.PER_SECOND, () -> flood(server, load, arena.options.seconds)));
            load.finishAndAudit();
            return rate;
        }
    }

    private static double flood(WeirServer server, FleetLoad load, int seconds) throws Exception {
        server.awaitSettled();
        var cpu = new CpuUse();
        long before = load.fleet.counts().acknowledged();
        long start = System.nanoTime();
        load.fleet.allow(Long.MAX_VALUE);
        TimeUnit.SECONDS.sleep(seconds);
        double rate = (load.fleet.counts().acknowledged() - before) / Report.secondsSince(start);
        load.fleet.allow(0);
        Report.line(
                "    %,.0f/s; %s; backlog %,d",
                rate, cpu.toString(), server.status().backlog());
        return rate;
    }
}
