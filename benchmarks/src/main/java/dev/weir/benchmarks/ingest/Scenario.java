package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Engines;
import dev.weir.benchmarks.Site;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A benchmark of ingestion, which is run on each chosen store in turn. */
abstract class Scenario implements Callable<Integer> {
    @Mixin
    Engines engines = new Engines();

    @Mixin
    Options options = new Options();

    abstract void measure(Arena arena) throws Exception;

    @Override
    public final Integer call() throws Exception {
        var results = new Results();
        for (Site.Engine engine : engines.chosen) {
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
