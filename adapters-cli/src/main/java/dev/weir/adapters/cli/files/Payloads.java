package dev.weir.adapters.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Payload;
import dev.weir.support.formats.Json;
import java.text.Normalizer;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Makes a payload of what is left of a row. Its bytes are part of a reading's identity, so this recipe must not change. */
final class Payloads {
    private static final String JSON = "application/json";
    private static final Names TYPE = Names.of(Field.DATACONTENTTYPE.column());

    private static final Names BASE64 = Names.of(Field.DATA_BASE64.column());
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?([eE][+-]?\\d{1,3})?");
    private static final Pattern WITH_COMMA = Pattern.compile("-?\\d[\\d.]*+,[\\d,.]++");
    private static final Pattern ACCOUNTING_NEGATIVE = Pattern.compile("\\(\\d[\\d.,]*+\\)|\\d[\\d.,]*+-");
    private static final Pattern FULL_WIDTH = Pattern.compile("[－．０-９]+");
    private static final Pattern GROUPED_BY_POINTS = Pattern.compile("-?[1-9]\\d{0,2}(\\.\\d{3})++(,\\d+)?");
    private static final Pattern GROUPED_BY_SPACES = Pattern.compile("-?[1-9]\\d{0,2}(\\p{Zs}\\d{3})++([.,]\\d+)?");

    private final Columns columns;
    private final Map<String, Boolean> pointsPartThousands = new HashMap<>();

    Payloads(Columns columns) {
        this.columns = columns;
    }

    Payload of(Row row) {
        Optional<String> type = row.take(TYPE).map(Cell::text);
        Optional<Cell> base64 = row.take(BASE64);
        Optional<Cell> data =
                type.isPresent() || row.rest().size() == 1 ? row.takeAsWritten(Field.DATA.column()) : Optional.empty();
        if (type.isEmpty() && base64.isEmpty() && data.isEmpty()) {
            return Payload.json(object(row));
        }
        Optional<Cell> spare = row.rest().stream()
                .filter(cell -> !cell.text().isEmpty())
                .findFirst()
                .or(() ->
                        base64.flatMap(both -> data.filter(cell -> !cell.text().isEmpty())));
        if (spare.isPresent()) {
            throw new IllegalArgumentException("the row holds a whole payload, so "
                    + Text.quote(spare.get().column()) + " would be lost; to allow that, give it to --ignore-columns");
        }
        if (base64.isPresent()) {
            return Payload.of(type.orElse(Payload.UNLABELLED), decoded(base64.get()));
        }
        return data.map(cell -> whole(cell, type)).orElseGet(() -> Payload.of(type.orElse(""), new byte[0]));
    }

    /** Returns the payload for a cell that is a reading by itself, unless the cell means nothing. */
    Optional<Payload> ofValue(Cell cell) {
        return hasValue(cell) ? Optional.of(Payload.json("{\"value\":" + value(cell) + "}")) : Optional.empty();
    }

    private static Payload whole(Cell data, Optional<String> type) {
        String label = type.orElseGet(() -> data.json() != null || Json.isValue(data.text()) ? JSON : "text/plain");
        boolean asJson = Payload.of(label, new byte[0]).isLabelledJson();
        String text = asJson && data.json() != null ? data.json() : data.text();
        return Payload.of(label, text.getBytes(UTF_8));
    }

    private static byte[] decoded(Cell base64) {
        try {
            return Base64.getDecoder().decode(base64.text());
        } catch (IllegalArgumentException e) {
            throw base64.isNot("that is not base64");
        }
    }

    private String object(Row row) {
        var object = new StringJoiner(",", "{", "}");
        // By name, so that a file with its columns in another order holds the same readings.
        for (Cell cell :
                row.rest().stream().sorted(Comparator.comparing(Cell::column)).toList()) {
            if (cell.json() != null || hasValue(cell)) {
                object.add(Json.quote(cell.column()) + ":" + value(cell));
            }
        }
        return object.toString();
    }

    private boolean hasValue(Cell cell) {
        return columns.text().has(cell.column()) ? !cell.text().isEmpty() : !cell.meansNothing();
    }

    /** A number keeps its digits. What only resembles one, such as 007, is text. */
    private String value(Cell cell) {
        if (cell.json() != null) {
            return cell.json();
        }
        String text = cell.text();
        if (columns.text().has(cell.column())) {
            return Json.quote(text);
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return text.toLowerCase(Locale.ROOT);
        }
        String number = (FULL_WIDTH.matcher(text).matches() ? Normalizer.normalize(text, Normalizer.Form.NFKC) : text)
                .replace('\u2212', '-');
        if (ACCOUNTING_NEGATIVE.matcher(number).matches()) {
            throw cell.isNot("write a negative number with its minus first, or name the column in --text-columns");
        }
        // Digits with only plain spaces between them may be a telephone number.
        if (GROUPED_BY_SPACES.matcher(number).matches() && (columns.decimalComma() || !number.matches("[\\d ]+"))) {
            number = number.replaceAll("\\p{Zs}", "");
        }
        if (columns.decimalComma()) {
            if (WITH_COMMA.matcher(number).matches() && number.indexOf(',') < number.lastIndexOf('.')) {
                throw cell.isNot("its comma parts thousands; take it out, and leave out --decimal-comma");
            }
            requireOneUseOfPoints(cell, number);
            number = (GROUPED_BY_POINTS.matcher(number).matches() ? number.replace(".", "") : number).replace(',', '.');
        } else if (WITH_COMMA.matcher(number).matches()) {
            throw cell.isNot(
                    "for a decimal comma add --decimal-comma; else take the comma out, or name the column in --text-columns");
        }
        return NUMBER.matcher(number).matches() ? number : Json.quote(text);
    }

    /** Beside 52.52, a column's 52.520 is hardly 52,520. */
    private void requireOneUseOfPoints(Cell cell, String number) {
        boolean thousands = GROUPED_BY_POINTS.matcher(number).matches();
        if (number.contains(".")
                && (thousands || NUMBER.matcher(number).matches())
                && pointsPartThousands.computeIfAbsent(cell.column(), first -> thousands) != thousands) {
            throw cell.isNot("with --decimal-comma, this column's points seem to be both decimal and between thousands;"
                    + " check its earlier rows too, or name it in --text-columns");
        }
    }
}
