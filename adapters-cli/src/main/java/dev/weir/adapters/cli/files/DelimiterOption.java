package dev.weir.adapters.cli.files;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The delimiter between the cells of a CSV file that is written. */
public final class DelimiterOption {
    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "Between CSV cells, such as ';' or tab. Default: tab for a .tsv file, else ','.")
    @Nullable
    Character delimiter;

    public char delimiterOf(@Nullable Path file) {
        return delimiter == null ? Format.delimiterOf(file) : delimiter;
    }
}
