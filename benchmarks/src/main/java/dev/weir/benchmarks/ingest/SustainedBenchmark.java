package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Site;
import picocli.CommandLine.Command;

@Command(
        name = "sustained",
        header = "Readings stored a second with the backlog not growing, beside inline inserts and the ceiling.",
        description = "Ten times a second the fleet is allowed to send what would top the backlog up to 100,000, so"
                + " the server receives just as fast as it stores. Inline looks up, searches, inserts and commits for"
                + " each message, on MariaDB. The ceiling is one connection's batched inserts of the same readings, in"
                + " the same order, into Weir's own table. The latest feed's delay is how long ago the oldest reading was"
                + " stored that it has yet to consider: the most in a round, of ten samples a second.")
public final class SustainedBenchmark extends Scenario {
    private static final String GROUP = "Stored a second, sustained";

    @Override
    void measure(Arena arena) throws Exception {
        String store = arena.engine.title();
        Figure weir = arena.sustained();
        arena.results.draw(new Chart.Bar(GROUP, "Weir on " + store, true, weir));
        arena.results.atMost(arena.latestDelay(), 2);
        if (arena.engine == Site.Engine.POSTGRESQL) {
            arena.sustainedOn(Site.Engine.MARIADB).ifPresent(mariaDb -> arena.results.atLeast(weir, 1, mariaDb));
        }
        if (arena.options.alone) {
            return;
        }
        Figure ceiling = arena.peer("the ceiling on " + store, () -> new Ceiling(arena.engine).start(1));
        Figure inline = arena.peer("inline on MariaDB", () -> new Inline().start(arena.options.peerThreads));
        arena.results.atLeast(weir, 12, inline);
        arena.results.atLeast(weir, 0.7, ceiling);
        arena.results.draw(new Chart.Bar(GROUP, "Bare inserts into " + store, false, ceiling));
        arena.results.draw(new Chart.Bar(GROUP, "Inline on MariaDB", false, inline));
    }
}
