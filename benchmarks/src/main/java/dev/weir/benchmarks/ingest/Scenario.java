package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Engines;
import dev.weir.benchmarks.Site;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A benchmark of ingestion, which is run on each chosen store in turn. */
abstract class Scenario implements Callable<Integer> {
    @Mixin
    Engines engines = new Engines();

    @Mixin
    Options options = new Options();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    abstract void measure(Arena arena) throws Exception;

    @Override
    public final Integer call() throws Exception {
        if (options.rounds < 1 || options.seconds < 1) {
            throw new ParameterException(spec.commandLine(), "--rounds and --seconds must be at least 1");
        }
        var results = new Results();
        for (Site.Engine engine : engines.chosen.stream().sorted().toList()) {
            try (var arena = new Arena(engine, options, results)) {
                measure(arena);
            }
        }
        results.printSummary();
        if (options.chart != null) {
            Chart.write(results.bars(), options.chart);
        }
        return 0;
    }
}
