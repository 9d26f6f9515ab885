package dev.weir.bootstrap.files;

import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a file of readings is written. */
public enum Format {
    NDJSON,
    CSV;

    /** Goes by the file's extension. */
    public static Format of(@Nullable Path file) {
        return String.valueOf(file).toLowerCase(Locale.ROOT).matches("(?s).*\\.(csv|tsv)") ? CSV : NDJSON;
    }
}
