package dev.weir.adapters.cli.files;

import dev.weir.domain.internal.Text;
import dev.weir.support.formats.CsvWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names of a CSV table's columns. */
final class Header {
    private static final Pattern ROW_NUMBER = Pattern.compile("\\d+");

    private final List<String> columns;
    private final List<String> keys = new ArrayList<>();
    private final HeaderRule rule;

    /** Throws {@link IllegalArgumentException} if two columns could be taken for each other. */
    Header(List<String> columns, HeaderRule rule, Names ignored) {
        this.columns = columns;
        this.rule = rule;
        var seen = new HashSet<String>();
        var written = new HashSet<String>();
        for (String column : columns) {
            boolean repeated = !written.add(column);
            boolean alike = !seen.add(Names.key(column)) && !column.isEmpty() && !ignored.has(column);
            if (alike && (repeated || !rule.ofReadings() || rule.score(List.of(column)) > 0)) {
                throw new IllegalArgumentException("there are two columns named " + Text.quote(column));
            }
            keys.add(alike ? Names.exactKey(column) : Names.key(column));
        }
    }

    List<String> columns() {
        return columns;
    }

    /** Tells whether the row is a header too. One cell may equal a name by chance, as a device named "device" does. */
    boolean resembles(List<String> cells) {
        if (rule.score(cells) == 0) {
            return false;
        }
        long shared = cells.stream()
                .filter(cell -> !cell.isEmpty())
                .map(Names::key)
                .distinct()
                .filter(keys::contains)
                .count();
        return shared > 1 || (rule.ofReadings() && rule.accepts(cells) && repeatsARequiredName(cells));
    }

    private boolean repeatsARequiredName(List<String> cells) {
        return IntStream.range(0, Math.min(cells.size(), columns.size()))
                .anyMatch(i -> rule.score(List.of(columns.get(i))) > 0 && rule.score(List.of(cells.get(i))) > 0);
    }

    /** Returns the row's cells by their keys. */
    Map<String, Cell> name(List<String> cells) {
        var named = new LinkedHashMap<String, Cell>();
        for (int i = 0; i < Math.max(cells.size(), columns.size()); i++) {
            String text = i < cells.size() ? cells.get(i) : "";
            if (i < columns.size() && !columns.get(i).isEmpty()) {
                named.put(keys.get(i), new Cell(columns.get(i), CsvWriter.unguard(text), null));
            } else if (!text.isEmpty() && !isRowNumber(i, text)) {
                throw new IllegalArgumentException("cell " + (i + 1) + " has no name in the header; is a delimiter"
                        + " inside a value not in quotes?");
            }
        }
        return named;
    }

    /** R and pandas number the rows in a first column without a name. */
    private static boolean isRowNumber(int column, String text) {
        return column == 0 && ROW_NUMBER.matcher(text).matches();
    }
}
