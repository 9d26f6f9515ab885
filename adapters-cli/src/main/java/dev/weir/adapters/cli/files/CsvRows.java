package dev.weir.adapters.cli.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. A file of readings may hold several tables, each under its own. */
final class CsvRows extends Rows {
    static final int MAX_TITLE_ROWS = 20;

    private static final CsvFactory CSV =
            CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();
    private static final Set<String> INFLUX_ANNOTATIONS = Set.of("#group", "#datatype", "#default");
    // The lines and the count that psql and mysql print around a table.
    private static final Pattern DECORATION = Pattern.compile("[+:]?---[-+:]*|\\(\\d+ rows?\\)");

    private final CsvParser parser;
    private final HeaderRule rule;
    private Header header;
    private long rowsBelowHeader;

    CsvRows(TextFile file, char delimiter, HeaderRule rule, Names ignored, Consumer<String> notes) throws IOException {
        super(file, ignored);
        this.rule = rule;
        parser = CSV.createParser(file);
        parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));
        line = 1;
        try {
            file.firstLines().stream().limit(1).forEach(file::requireDecoded);
            header = new Header(findHeader(notes), rule, ignored);
        } catch (IllegalArgumentException e) {
            throw new IOException(where() + e.getMessage(), e);
        }
    }

    private List<String> findHeader(Consumer<String> notes) throws IOException {
        var titles = new ArrayList<String>();
        String fault = file.name() + " is empty";
        List<String> likeliest = List.of();
        Comparator<List<String>> likelihood =
                Comparator.comparingInt(rule::score).thenComparingInt(CsvRows::filled);
        for (List<String> cells = cells(true); cells != null && titles.size() <= MAX_TITLE_ROWS; cells = cells(true)) {
            if (rule.accepts(cells)) {
                titles.forEach(notes);
                return cells;
            }
            titles.add(where() + "passed over, since it is above the header");
            if (likelihood.compare(cells, likeliest) > 0) {
                likeliest = cells;
                fault = where() + rule.faultOf(cells);
            }
        }
        throw new IOException(fault);
    }

    private static int filled(List<String> cells) {
        return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    @Override
    Row header() {
        return row(header.name(header.columns()));
    }

    @Override
    boolean isJustBelowHeader() {
        return rowsBelowHeader <= 3;
    }

    @Override
    @Nullable
    Map<String, Cell> read() throws IOException {
        while (true) {
            List<String> cells = cells(header.columns().get(0).isEmpty());
            if (cells == null) {
                return null;
            }
            if (!cells.equals(header.columns()) && !header.resembles(cells)) {
                rowsBelowHeader++;
                if (rule.ofReadings() && file.endedWithinLine() && cells.size() < filled(header.columns())) {
                    throw new IllegalArgumentException(
                            "the file ends within this row, so a value may be cut short; if it is whole, end its line");
                }
                return header.name(cells);
            }
            beginTable(cells);
        }
    }

    private void beginTable(List<String> columns) throws IOException {
        if (!rule.ofReadings() && !columns.equals(header.columns())) {
            throw new IOException(where() + "this is another header, with other columns; split the file here");
        }
        if (!rule.accepts(columns)) {
            throw new IOException(where() + "this is another header, and " + rule.faultOf(columns));
        }
        try {
            header = new Header(columns, rule, ignored);
        } catch (IllegalArgumentException e) {
            throw new IOException(where() + e.getMessage(), e);
        }
        rowsBelowHeader = 0;
    }

    /** Returns the next row that says something. InfluxDB annotates a table in a first column that has no name. */
    private @Nullable List<String> cells(boolean mayBeAnnotation) throws IOException {
        var cells = new ArrayList<String>();
        while (isEmpty(cells) || (mayBeAnnotation && INFLUX_ANNOTATIONS.contains(cells.get(0)))) {
            cells.clear();
            if (!readRow(cells)) {
                return null;
            }
        }
        cells.forEach(file::requireDecoded);
        return cells;
    }

    private boolean isEmpty(List<String> cells) {
        return cells.stream()
                .allMatch(cell -> cell.isBlank()
                        || (rule.ofReadings() && DECORATION.matcher(cell).matches()));
    }

    private boolean readRow(List<String> cells) throws IOException {
        file.beginRow();
        try {
            if (parser.nextToken() == null) {
                return false;
            }
            line = parser.currentLocation().getLineNr();
            while (parser.nextToken() == JsonToken.VALUE_STRING) {
                cells.add(parser.getText());
            }
            return true;
        } catch (JsonProcessingException e) {
            throw new IOException(
                    where() + "a quote is not closed, or text follows a closing quote; is the --delimiter right?", e);
        } catch (IOException e) {
            throw new IOException(where() + e.getMessage(), e);
        }
    }
}
