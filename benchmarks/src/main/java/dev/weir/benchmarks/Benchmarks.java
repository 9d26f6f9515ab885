package dev.weir.benchmarks;

import dev.weir.benchmarks.bus.BusBenchmarks;
import dev.weir.benchmarks.ingest.BurstBenchmark;
import dev.weir.benchmarks.ingest.DevicesBenchmark;
import dev.weir.benchmarks.ingest.FootprintBenchmark;
import dev.weir.benchmarks.ingest.HardCasesBenchmark;
import dev.weir.benchmarks.ingest.HttpBenchmark;
import dev.weir.benchmarks.ingest.IngestBenchmark;
import dev.weir.benchmarks.ingest.LargeStoreBenchmark;
import dev.weir.benchmarks.ingest.LatencyBenchmark;
import dev.weir.benchmarks.ingest.SustainedBenchmark;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "benchmark",
        description = "Measures Weir on this machine, which should be doing nothing else.",
        footer = "%nWith no command, --quick runs sustained --quick.",
        subcommands = {
            AllBenchmarks.class,
            DevicesBenchmark.class,
            BurstBenchmark.class,
            SustainedBenchmark.class,
            LatencyBenchmark.class,
            HttpBenchmark.class,
            MqttBenchmark.class,
            HardCasesBenchmark.class,
            FootprintBenchmark.class,
            IngestBenchmark.class,
            LargeStoreBenchmark.class,
            IndexBenchmark.class,
            HistoryBenchmark.class,
            OutboxBenchmark.class,
            ConsumerBenchmark.class,
            StormBenchmark.class,
            CatchUpBenchmark.class,
            WaitersBenchmark.class,
            FreshnessBenchmark.class,
            BusBenchmarks.class
        })
public final class Benchmarks {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Benchmarks() {}

    public static void main(String[] args) throws IOException {
        System.setProperty("org.jooq.no-logo", "true");
        System.setProperty("org.jooq.no-tips", "true");
        List<String> given = List.of(args);
        System.exit(run(given.equals(List.of(Quick.OPTION)) ? List.of("sustained", Quick.OPTION) : given));
    }

    static int run(List<String> args) throws IOException {
        var command = new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true);
        Quick.addTo(command.getSubcommands().values(), args.contains(Quick.OPTION));
        return command.execute(args.toArray(String[]::new));
    }
}
