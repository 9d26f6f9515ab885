package dev.weir.adapters.cli.files;

import dev.weir.domain.internal.Text;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * How the header of a CSV file is told from its other rows.
 *
 * @param required the columns that it must have
 * @param ofReadings whether another system wrote the file, which may then hold several tables and their decoration
 */
public record HeaderRule(List<Required> required, boolean ofReadings) {
    /** Returns how many of the required columns the row names. */
    int score(List<String> cells) {
        List<String> keys = keysOf(cells);
        return (int) required.stream().filter(column -> column.isAmong(keys)).count();
    }

    private static List<String> keysOf(List<String> cells) {
        return cells.stream().map(Names::key).toList();
    }

    boolean accepts(List<String> cells) {
        return score(cells) == required.size();
    }

    /** Says what a row that is not {@linkplain #accepts accepted} lacks. */
    String faultOf(List<String> cells) {
        Required missing = required.stream()
                .filter(column -> !column.isAmong(keysOf(cells)))
                .findFirst()
                .orElseThrow();
        return "there is no column " + missing.names + " among " + Text.quote(String.join(", ", cells))
                + missing.remedy;
    }

    /**
     * A column, by any of its names.
     *
     * @param parts columns that together will do instead; none if there are no such
     * @param remedy ends the error about a file without it
     */
    record Required(Names names, List<Names> parts, String remedy) {
        Required(Names names, String remedy) {
            this(names, List.of(), remedy);
        }

        boolean isAmong(List<String> keys) {
            Predicate<Names> present = column -> !Collections.disjoint(column.keys(), keys);
            return present.test(names) || (!parts.isEmpty() && parts.stream().allMatch(present));
        }
    }
}
