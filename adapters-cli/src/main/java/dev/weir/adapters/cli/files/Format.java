package dev.weir.adapters.cli.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a file of rows is written. */
public enum Format {
    NDJSON,
    CSV;

    private static final Pattern JSON_START = Pattern.compile("\\s*+(\\{|\\[[\\s\\[\\]]*+(\\{|$))");

    public static Format of(@Nullable Path file) {
        return isNameOfCsv(String.valueOf(file)) ? CSV : NDJSON;
    }

    /** Loggers name their CSV .dat or .txt, so a file of another name is CSV too if no line at its start looks like JSON. */
    static Format of(Path file, List<String> firstLines) {
        boolean json = firstLines.isEmpty()
                || hasExtension(file.toString(), "json|ndjson|jsonl")
                || firstLines.stream().anyMatch(line -> JSON_START.matcher(line).lookingAt());
        return json ? of(file) : CSV;
    }

    public static boolean isNameOfCsv(String name) {
        return hasExtension(name, "csv|tsv");
    }

    static char delimiterOf(@Nullable Path file) {
        return hasExtension(String.valueOf(file), "tsv") ? '\t' : ',';
    }

    /** Throws if the name promises something other than text. */
    public static void requireText(Path file) {
        if (hasExtension(file.toString(), "xlsx?|ods")) {
            throw new IllegalArgumentException(file + " names a workbook; use CSV, which spreadsheets save and open");
        }
        if (hasExtension(file.toString(), "gz|bz2|xz|zst|zip")) {
            throw new IllegalArgumentException(file + " names a compressed file; give - in its place, and use a pipe");
        }
    }

    private static boolean hasExtension(String name, String choices) {
        return name.toLowerCase(Locale.ROOT).matches("(?s).*\\.(" + choices + ")");
    }
}
