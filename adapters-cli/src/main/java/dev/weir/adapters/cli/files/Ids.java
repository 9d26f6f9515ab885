package dev.weir.adapters.cli.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads device and message ids from cells, and refuses those that a spreadsheet has taken for numbers. */
final class Ids {
    private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d+)?[Ee]\\+\\d+");
    // With a fraction or in groups, with zeros after the 15 digits that a spreadsheet keeps, or as a date.
    private static final Pattern REFORMATTED =
            Pattern.compile("\\d+[.,]00?|[1-9]\\d{0,2}([,.\\h]\\d{3}){1,2}|[1-9]\\d{0,2}(,\\d{3})+|\\d{15}0{4,}"
                    + "|\\d\\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)");
    // The two ways in which programs keep a spreadsheet from taking digits for a number.
    private static final Pattern KEPT_AS_TEXT = Pattern.compile("=\"([^\"]+)\"|'(\\d+)");

    private Ids() {}

    /** Returns the id as it is written, unless digits of it are plainly lost. */
    static String exact(Cell cell) {
        if (cell.json() == null && ROUNDED.matcher(cell.text()).matches()) {
            throw cell.isNot("a spreadsheet has rounded this id; format its column as text, and enter it again");
        }
        if (cell.json() != null && "{[".indexOf(cell.json().charAt(0)) >= 0) {
            throw cell.isNot("an id must be a string or a number");
        }
        return cell.text();
    }

    /** Returns the id in another system's file, or an empty string if the cell means nothing. */
    static String foreign(Cell cell) {
        String text = exact(cell);
        if (cell.json() != null) {
            return text;
        }
        if (REFORMATTED.matcher(text).matches() || cell.isFormulaError()) {
            throw cell.isNot("a spreadsheet seems to have changed this id; if not, name the column in --text-columns");
        }
        Matcher kept = KEPT_AS_TEXT.matcher(text);
        if (kept.matches()) {
            return kept.replaceFirst("$1$2");
        }
        return cell.meansNothing() ? "" : text;
    }
}
