package dev.weir.adapters.cli.files;

import dev.weir.domain.internal.Text;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One named value of a row.
 *
 * @param text what it says, without any quotes; empty for nothing
 * @param json exactly as it was written, if the file is JSON
 */
record Cell(String column, String text, @Nullable String json) {
    private static final Pattern NOTHING = Pattern.compile("(?i:null|nan|#?n/a)?|NA|None|\\\\N|-{1,3}|[–—]");
    private static final Pattern FORMULA_ERROR = Pattern.compile("#(REF!|VALUE!|NAME\\?|NUM!|DIV/0!|##+)");

    /** Tells whether the cell is empty, or is how a database, a logger or a spreadsheet writes "no value" in CSV. */
    boolean meansNothing() {
        return json == null ? NOTHING.matcher(text).matches() || isFormulaError() : text.isEmpty();
    }

    boolean isFormulaError() {
        return text.startsWith("#") && FORMULA_ERROR.matcher(text).matches();
    }

    IllegalArgumentException isNot(String expected) {
        return new IllegalArgumentException(column + " is " + Text.quote(text) + ": " + expected);
    }
}
