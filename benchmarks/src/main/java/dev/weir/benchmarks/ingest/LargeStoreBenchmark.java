package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import dev.weir.client.simulator.FleetBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "large-store",
        header = "The sustained rate with 20 million readings stored against 200,000; late and keyed messages there.",
        description = "One warm server, with the database's buffers at 128 MB, is met by a new fleet in each round:"
                + " first with its readings cut back to 200,000 before each, then with the large history, which SQL"
                + " puts in. The rest is measured as in sustained: the usual workload; late readings that land all over"
                + " that history; and keyed messages, once the store has been given as many keys.")
public final class LargeStoreBenchmark extends Scenario {
    private static final long SMALL = 200_000;
    private static final long BUFFER_POOL_BYTES = 128L << 20;
    // Two settlements: these messages may be slow, and the backlog must be stored in the end.
    private static final int SLOW_BACKLOG = 40_000;

    @Option(names = "--millions", description = "Default: 20.")
    int millions = 20;

    @Option(names = "--no-hard-cases", description = "Leave out the late and the keyed messages.")
    boolean plainOnly;

    @Override
    void measure(Arena arena) throws Exception {
        long large = millions * 1_000_000L;
        var site = new Site(arena.engine);
        var history = new History(site, large);
        try (var server = new WeirServer(site, options)) {
            if (arena.engine == Site.Engine.MARIADB) {
                long pool = site.number("SELECT @@innodb_buffer_pool_size");
                Report.require(pool == BUFFER_POOL_BYTES, "the buffer pool has " + pool + " bytes");
            }
            server.warmUp();
            Figure small = arena.inRounds("stored from 200,000 readings on", Figure.PER_SECOND, () -> {
                history.resetTo(SMALL);
                return newFleetRate(server, arena.rounds);
            });

            long start = System.nanoTime();
            history.resetTo(large);
            Report.line("    put in %,d readings in %.0f s", large, Report.secondsSince(start));
            Figure grown = arena.inRounds(
                    "stored from " + millions + " million readings on",
                    Figure.PER_SECOND,
                    () -> newFleetRate(server, arena.rounds));
            arena.results.atLeast(grown, 0.9, small);
            if (!plainOnly) {
                Figure usual = sustain(arena, server, "stored", server.fleet(), FleetLoad.USUAL_BACKLOG);
                FleetBuilder late = server.fleet().steppingClock(Workload.START, Workload.STEP, History.span(large));
                arena.results.atLeast(
                        sustain(arena, server, "late readings", late, SLOW_BACKLOG),
                        HardCasesBenchmark.LEAST_SHARE,
                        usual);
                history.addKeys(large);
                arena.results.atLeast(
                        sustain(arena, server, "keyed messages", server.fleet().noClock(), SLOW_BACKLOG), 0.5, usual);
            }
        }
    }

    /** A lead-in would make the small store large, so neither size gets one. */
    private static double newFleetRate(WeirServer server, Rounds rounds) throws Exception {
        try (var load = new FleetLoad(server, server.fleet())) {
            // Until the backlog has built up, receiving takes more than its share.
            Rounds.await(load, FleetLoad.USUAL_BACKLOG / 2);
            double rate = rounds.perSecond(load);
            load.finishAndAudit();
            return rate;
        }
    }

    private Figure sustain(Arena arena, WeirServer server, String what, FleetBuilder fleet, int backlog)
            throws Exception {
        String label = arena.label(what + " with " + millions + " million");
        return arena.results.once(label, () -> {
            try (var load = new FleetLoad(server, fleet, backlog)) {
                return server.sustain(label, load);
            }
        });
    }
}
