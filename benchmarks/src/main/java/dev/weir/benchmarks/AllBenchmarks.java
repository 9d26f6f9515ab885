package dev.weir.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "all",
        header = "Each benchmark below in turn.",
        description = "One that fails does not stop the others, but makes the exit status 1. A missed target does not.")
final class AllBenchmarks implements Callable<Integer> {
    private static final List<String> IN_TURN = List.of(
            "devices",
            "ingest",
            "mqtt",
            "large-store",
            "index",
            "history",
            "storm",
            "catch-up",
            "waiters",
            "freshness",
            "outbox",
            "consumer",
            "bus");

    @Option(names = Quick.OPTION, description = "Run each with --quick.")
    boolean quick;

    @Option(names = "--store", description = "sqlite, mariadb or postgresql. Default: each.")
    Site.@Nullable Engine store;

    @Option(names = "--jfr", paramLabel = "DIR", description = "Record the server's rounds of ingestion there.")
    @Nullable
    String jfr;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draw the burst and sustained rates as SVG.")
    @Nullable
    String chart;

    @Override
    public Integer call() throws IOException {
        var failed = new ArrayList<String>();
        for (String name : IN_TURN) {
            List<String> command = commandFor(name);
            Report.line("%n== %s", String.join(" ", command));
            long start = System.nanoTime();
            if (Benchmarks.run(command) != 0) {
                failed.add(name);
            }
            Report.line("== %s took %.0f s", name, Report.secondsSince(start));
        }
        if (failed.isEmpty()) {
            return 0;
        }
        Report.line("%nFailed: %s", String.join(", ", failed));
        return 1;
    }

    private List<String> commandFor(String name) {
        var command = new ArrayList<>(List.of(name));
        if (quick) {
            command.add(Quick.OPTION);
        }
        if (store != null && !name.equals("bus")) {
            command.add("--store=" + store);
        }
        if (jfr != null && (name.equals("ingest") || name.equals("large-store"))) {
            command.add("--jfr=" + jfr);
        }
        if (chart != null && name.equals("ingest")) {
            command.add("--chart=" + chart);
        }
        return command;
    }
}
