package dev.weir.benchmarks;

import dev.weir.benchmarks.ingest.FleetNode;
import dev.weir.benchmarks.ingest.FleetProcess;
import dev.weir.benchmarks.ingest.FleetProgram;
import dev.weir.benchmarks.ingest.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/** What connections that only ping take of the server's memory. */
final class MqttIdle {
    private static final int CONNECTIONS = 10_000;
    private static final double KIB = 1024;

    @Option(names = "--idle", description = "Seconds for which the idle connections are held. Default: 15.")
    int seconds = 15;

    void measure(FleetProgram program, Site.Engine engine) throws Exception {
        Report.line("%,d idle connections on %s, for %d s", CONNECTIONS, engine.title(), seconds);
        var pingsOnly = new FleetProgram.Shape(CONNECTIONS, 1, 0, Math.max(1, seconds / 3));
        try (var weir = FleetNode.forMqtt(engine, List.of())) {
            Memory before = Memory.of(weir.node());
            try (FleetProcess fleet = weir.connect(program, pingsOnly)) {
                fleet.awaitOnline(CONNECTIONS);
                TimeUnit.SECONDS.sleep(seconds);
                Memory after = Memory.of(weir.node());
                FleetProcess.Counts counts = fleet.counts();
                report("heap", before.heapKib(), after.heapKib());
                report("resident", before.residentKib(), after.residentKib());
                Report.line("    %,d connected at the end, %,d reconnections", counts.online(), counts.reconnections());
                Report.target(
                        counts.online() == CONNECTIONS && counts.reconnections() == 0,
                        "all stay connected within a heap of 256 MB");
            }
        }
    }

    private static void report(String memory, double beforeKib, double afterKib) {
        Report.line(
                "    %s: %.0f MiB without them, %.0f MiB with them, %.1f KiB for each",
                memory, beforeKib / KIB, afterKib / KIB, (afterKib - beforeKib) / CONNECTIONS);
    }

    private record Memory(double residentKib, double heapKib) {
        /** Reads the resident set first, since the histogram of live objects begins with a full collection. */
        static Memory of(Node node) throws IOException, InterruptedException {
            long pid = node.handle().pid();
            String residentKib = Tool.run("ps", "-o", "rss=", "-p", pid);
            String histogram = Tool.run(
                            Path.of(System.getProperty("java.home"), "bin", "jcmd"), pid, "GC.class_histogram")
                    .strip();
            String totalBytes = histogram.substring(histogram.lastIndexOf(' '));
            return new Memory(Double.parseDouble(residentKib), Double.parseDouble(totalBytes) / KIB);
        }
    }
}
