package dev.weir.benchmarks.ingest;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings that all scenarios of ingestion share. */
final class Options {
    @Option(names = "--rounds", description = "Default: 3.")
    int rounds = 3;

    @Option(names = "--seconds", description = "Of each round. Default: 5.")
    int seconds = 5;

    @Option(names = "--warm-up", description = "Seconds of full load on a new JVM, for its compiler. Default: 40.")
    int warmUpSeconds = 40;

    @Option(
            names = "--lead-in",
            description = "Seconds of a new load before its rounds, on a peer or on a warm server. Default: 5.")
    int leadInSeconds = 5;

    @Option(names = "--no-peers", description = "Measure Weir alone.")
    boolean alone;

    @Option(names = "--peer-threads", description = "Connections of inline and of simple staging. Default: 64.")
    int peerThreads = 64;

    @Option(names = "--nats-connections", description = "Of JetStream's publishers. Default: 1.")
    int natsConnections = 1;

    @Option(
            names = "--jfr",
            paramLabel = "DIR",
            description = "Record the server's rounds there, a file for each figure.")
    @Nullable
    Path jfr;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draw the burst and sustained rates as SVG.")
    @Nullable
    Path chart;
}
