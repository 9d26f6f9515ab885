package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.testkit.JavaProcess;
import java.net.URI;
import picocli.CommandLine.Command;

@Command(
        name = "http",
        header = "Readings acknowledged a second over HTTP, beside an Undertow handler that does nothing.",
        description = "One thread posts one reading a request over 1,000 kept-alive connections, with one request open"
                + " on each. Weir stores what it takes as it goes. Both servers have a JVM of their own with the same"
                + " heap, and half of --warm-up under this load.")
public final class HttpBenchmark extends Scenario {
    private static final String UNDERTOW = "Undertow doing nothing";

    @Override
    void measure(Arena arena) throws Exception {
        String label = arena.label("acknowledged over HTTP");
        Figure weir = arena.results.once(label, () -> weir(label, arena));
        if (!arena.options.alone) {
            arena.results.atLeast(weir, 0.5, arena.results.once(UNDERTOW, () -> undertow(arena)));
        }
    }

    private static Figure weir(String label, Arena arena) throws Exception {
        WeirServer server = arena.weir();
        long position = server.lastPosition();
        var load = new HttpLoad(server.node.url(), server.nextEra());
        arena.rounds.run(load, arena.options.warmUpSeconds / 2);
        Figure rate = server.profiled(label, () -> arena.rounds.rate(label, load));
        Report.line("    backlog %,d at the end", server.status().backlog());
        Checksum acknowledged = load.stop();
        server.awaitSettled();
        acknowledged.requireStored(server.site, position, load.sequenceSql());
        return rate;
    }

    private static Figure undertow(Arena arena) throws Exception {
        try (var server = JavaProcess.start(JavaProcess.command(IdleUndertow.class, "-Xmx256m"))) {
            var load = new HttpLoad(URI.create(server.await("^(\\S+) is ready")), Workload.START);
            arena.rounds.run(load, arena.options.warmUpSeconds / 2);
            Figure rate = arena.rounds.rate(UNDERTOW, load);
            load.stop();
            return rate;
        }
    }
}
