package dev.weir.support.formats;

import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.Flushable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes CSV that is safe to open in a spreadsheet. A cell that would run as a formula, in the header too, gets a leading
 * apostrophe. A negative number is no formula, and stays as it is.
 */
public final class CsvWriter implements Flushable {
    private static final Pattern FORMULA = Pattern.compile("'*+(?:[\\t\\r\\n]|[\\s\\p{Z}]*+[=+\\-@＝＋－＠])");
    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d++(\\.\\d++)?([eE][+-]?\\d++)?");

    private final CsvGenerator out;
    private final boolean quoteAll;

    private CsvWriter(Writer text, char delimiter, boolean quoteAll) throws IOException {
        this.quoteAll = quoteAll;
        out = new CsvFactory().createGenerator(text);
        out.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));
    }

    /** Returns a writer that leaves short, plain cells without quotes. */
    public static CsvWriter to(Writer text) throws IOException {
        return to(text, ',');
    }

    public static CsvWriter to(Writer text, char delimiter) throws IOException {
        return new CsvWriter(text, delimiter, false);
    }

    /** Returns a writer that quotes each cell, so that a spreadsheet that guesses another delimiter splits none. */
    public static CsvWriter quotingAll(Writer text, char delimiter) throws IOException {
        return new CsvWriter(text, delimiter, true);
    }

    /** Returns the text that a cell was written from, without the apostrophe that guards a formula. */
    public static String unguard(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
    }

    public void writeRow(List<String> cells) throws IOException {
        out.writeStartArray();
        for (String cell : cells) {
            // Many spreadsheets split at a semicolon too, and what follows one would begin a cell.
            out.configure(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS, quoteAll || cell.contains(";"));
            out.writeString(isFormula(cell) ? "'" + cell : cell);
        }
        out.writeEndArray();
    }

    private static boolean isFormula(String cell) {
        return FORMULA.matcher(cell).lookingAt()
                && !NEGATIVE_NUMBER.matcher(cell).matches();
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}
