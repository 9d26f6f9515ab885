package dev.weir.benchmarks;

import java.util.List;
import picocli.CommandLine.Option;

/** The stores that a benchmark runs on. */
public final class Engines {
    @Option(names = "--store", split = ",", description = "Default: sqlite,mariadb,postgresql.")
    public List<Site.Engine> chosen = List.of(Site.Engine.values());
}
