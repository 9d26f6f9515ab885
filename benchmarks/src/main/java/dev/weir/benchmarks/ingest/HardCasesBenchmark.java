package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.client.simulator.FleetBuilder;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "hard-cases",
        header = "The sustained rate under awkward workloads, each as a share of the usual rate.",
        description = "Each case changes one thing in the workload of sustained, on the same server. For all of"
                + " 100,000 devices to be heard, a connection changes device after 10 readings, and short_turns shows"
                + " what that alone costs. Wall-clock times crowd into one bucket of the index, so that case first runs"
                + " for --warm-up. Keyed messages are part of large-store.")
public final class HardCasesBenchmark extends Scenario {
    static final double LEAST_SHARE = 1.0 / 3;

    private static final int SHORT_TURN = 10;
    private static final int LARGE_PAYLOAD_BYTES = 10_000;
    // Several settlements of such payloads, as the usual backlog is of small ones.
    private static final int LARGE_PAYLOAD_BACKLOG = 5_000;

    @Option(names = "--case", split = ",", description = "Default: all of ${COMPLETION-CANDIDATES}.")
    List<Case> cases = List.of(Case.values());

    @Option(names = "--devices", description = "For many_devices. Default: 100000.")
    int devices = 100_000;

    @Override
    void measure(Arena arena) throws Exception {
        Figure usual = arena.sustained();
        for (Case hard : cases) {
            String label = arena.label(hard == Case.MANY_DEVICES ? Figure.format(devices) + hard.title : hard.title);
            Figure rate = arena.results.once(label, () -> run(hard, label, arena));
            if (hard == Case.LARGE_PAYLOADS || hard == Case.SHORT_TURNS) {
                arena.results.cost(rate, usual);
            } else {
                arena.results.atLeast(rate, LEAST_SHARE, usual);
            }
        }
    }

    private Figure run(Case hard, String label, Arena arena) throws Exception {
        WeirServer server = arena.weir();
        FleetBuilder fleet = server.fleet();
        return switch (hard) {
            case RESENDS -> resends(label, fleet, arena);
            case OLD_BACKLOGS ->
                server.sustain(label, fleet.steppingClock(server.nextEra(), Workload.STEP, Duration.ofDays(7)));
            case SHORT_TURNS -> server.sustain(label, fleet.readingsPerTurn(SHORT_TURN));
            case MANY_DEVICES -> {
                try (var load = new FleetLoad(server, fleet.devices(devices).readingsPerTurn(SHORT_TURN))) {
                    // By then the devices are registered.
                    Rounds.await(load, (long) devices * SHORT_TURN);
                    yield server.sustain(label, load);
                }
            }
            case WALL_CLOCK -> {
                try (var load = new FleetLoad(server, fleet.wallClock())) {
                    arena.rounds.run(load, arena.options.warmUpSeconds);
                    yield server.sustain(label, load);
                }
            }
            case LARGE_PAYLOADS -> {
                try (var load = new FleetLoad(server, fleet.payloadBytes(LARGE_PAYLOAD_BYTES), LARGE_PAYLOAD_BACKLOG)) {
                    yield server.sustain(label, load);
                }
            }
        };
    }

    /** Stores a round's worth of readings in whole turns, and has a new fleet send the same ones in each round. */
    private static Figure resends(String label, FleetBuilder fleet, Arena arena) throws Exception {
        WeirServer server = arena.weir();
        double turns = arena.sustained().median() * arena.options.seconds / Workload.READINGS_PER_TURN;
        int senders = (int) Math.min(Workload.DEVICES, Math.ceil(turns / Workload.CONNECTIONS) * Workload.CONNECTIONS);
        long readings = (long) senders * Workload.READINGS_PER_TURN;
        fleet.devices(senders).readingsPerDevice(Workload.READINGS_PER_TURN).resentShare(0);
        try (var first = new FleetLoad(server, fleet)) {
            Rounds.await(first, readings);
            Figure rate = server.profiled(
                    label, () -> arena.rounds.repeat(label, Figure.PER_SECOND, () -> replay(server, fleet, readings)));
            first.finishAndAudit();
            return rate;
        }
    }

    private static double replay(WeirServer server, FleetBuilder fleet, long readings) throws Exception {
        var cpu = new CpuUse();
        try (var load = new FleetLoad(server, fleet)) {
            long start = System.nanoTime();
            Rounds.await(load::settled, readings);
            double rate = readings / Report.secondsSince(start);
            Report.line("    %,.0f/s; %s", rate, cpu);
            return rate;
        }
    }

    /** In the order of running: those that leave the store harder to work in come last. */
    enum Case {
        RESENDS("all resends"),
        OLD_BACKLOGS("backlogs from all over a week"),
        WALL_CLOCK("wall-clock times"),
        SHORT_TURNS("turns of 10 readings"),
        MANY_DEVICES(" devices in turns of 10"),
        LARGE_PAYLOADS("10 KB payloads");

        private final String title;

        Case(String title) {
            this.title = title;
        }
    }
}
