package dev.weir.bootstrap;

import picocli.CommandLine.Option;

/** What parts the cells of a CSV file. */
final class DelimiterOption {
    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "Between CSV cells, such as ';' or tab. Default: ','.")
    char delimiter = ',';
}
