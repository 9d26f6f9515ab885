package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Node;
import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "footprint",
        header = "Bytes on disk for each reading, start-up time, and CPU and memory when idle.",
        description =
                "Bytes are the store's data and indexes, without staging and logs, after the usual workload."
                        + " Start-up runs from launching bin/weir to the server's ready line, on an empty store that it has used"
                        + " before. The last of those servers is then left idle; memory is its resident set, without the database's.")
public final class FootprintBenchmark extends Scenario {
    @Override
    void measure(Arena arena) throws Exception {
        WeirServer loaded = arena.weir();
        note(arena, "on disk for a 100-byte reading", " bytes", bytesPerReading(loaded));
        note(arena, "memory after full load", " MiB", residentMib(loaded.node));
        try (var site = new Site(arena.engine)) {
            note(arena, "first start", " s", secondsToStart(site));
            arena.results.atMost(arena.inRounds("start", " s", () -> secondsToStart(site)), 2);
            try (var node = new Node(site, List.of())) {
                TimeUnit.SECONDS.sleep(arena.options.leadInSeconds);
                arena.inRounds("idle CPU", "% of a core", () -> percentOfCore(node, arena.options.seconds));
                note(arena, "idle memory", " MiB", residentMib(node));
            }
        }
    }

    private static void note(Arena arena, String what, String unit, double value) throws Exception {
        arena.results.once(arena.label(what), () -> new Figure(arena.label(what), unit, List.of(value)).print());
    }

    private static double bytesPerReading(WeirServer server) throws IOException, InterruptedException, SQLException {
        String size = switch (server.site.engine()) {
            case SQLITE -> "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
            case MARIADB ->
                "SELECT SUM(file_size) FROM information_schema.innodb_sys_tablespaces"
                        + " WHERE name LIKE CONCAT(DATABASE(), '/%') AND name NOT LIKE '%/staging'";
            case POSTGRESQL ->
                "SELECT SUM(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname <> 'staging'";
        };
        return (double) server.site.number(size) / server.status().stored();
    }

    private static double secondsToStart(Site site) throws IOException {
        long start = System.nanoTime();
        var node = new Node(site, List.of());
        double seconds = Report.secondsSince(start);
        node.close();
        return seconds;
    }

    private static double percentOfCore(Node node, int seconds) throws InterruptedException {
        double before = CpuUse.secondsOf(node.handle());
        TimeUnit.SECONDS.sleep(seconds);
        return 100 * (CpuUse.secondsOf(node.handle()) - before) / seconds;
    }

    private static double residentMib(Node node) throws IOException {
        try (Stream<String> status =
                Files.lines(Path.of("/proc", Long.toString(node.handle().pid()), "status"))) {
            String kib =
                    status.filter(line -> line.startsWith("VmRSS")).findFirst().orElseThrow();
            return Long.parseLong(kib.replaceAll("\\D", "")) / 1024.0;
        }
    }
}
