package dev.weir.support.formats;

import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Reading;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Readings as a table with a column for each field of their JSON payloads. {@linkplain #addColumnsOf Show it the readings}
 * first, then give its {@link #header} and each {@link #row} to a {@link CsvWriter}. It keeps only the columns' names, and
 * is for one thread.
 *
 * <p>A column has its field's name. A nested field, or one that is named like a fixed column, has its JSON Pointer, as in
 * {@code /gps/lat}. Numbers and arrays are as they were written, and null is an empty cell. A payload that the field
 * columns cannot hold completely is in {@code data}, or in {@code data_base64} if it is not text.
 */
public final class FlatTable {
    /** With the fixed columns, this stays within the 1,024 that older versions of LibreOffice open. */
    public static final int MAX_FIELDS = 1000;

    private static final List<String> BEFORE_FIELDS = List.of("device", "devicetime", "receivedtime", "messageid");
    private static final List<String> AFTER_FIELDS = List.of("datacontenttype", "data", "data_base64", "attributes");
    private static final List<String> FIXED =
            Stream.concat(BEFORE_FIELDS.stream(), AFTER_FIELDS.stream()).toList();

    private final Set<String> fields = new LinkedHashSet<>();
    private boolean overflowed;

    /** Adds a column for each field that is new, up to {@link #MAX_FIELDS}. */
    public void addColumnsOf(Reading reading) {
        for (String field : fieldsOf(reading).cells().keySet()) {
            if (fields.size() < MAX_FIELDS) {
                fields.add(field);
            } else if (!fields.contains(field)) {
                overflowed = true;
            }
        }
    }

    /** Tells whether the limit has left a field without a column. */
    public boolean hasOverflowed() {
        return overflowed;
    }

    public List<String> header() {
        return Stream.of(BEFORE_FIELDS, fields, AFTER_FIELDS)
                .flatMap(columns -> columns.stream())
                .toList();
    }

    public List<String> row(Reading reading) {
        Message message = reading.message();
        DeviceTime time = message.deviceTime();
        var row = new ArrayList<>(List.of(
                message.device().value(),
                time == null ? "" : time.toInstant().toString(),
                Instant.ofEpochMilli(reading.receivedAtMs()).toString(),
                message.messageId()));
        FlatFields values = fieldsOf(reading);
        fields.forEach(field -> row.add(values.cells().getOrDefault(field, "")));
        boolean held = values.isComplete() && fields.containsAll(values.cells().keySet());
        row.addAll(held ? List.of("", "", "") : whole(message.payload()));
        row.add(message.attributes().isEmpty() ? "" : ReadingCells.json(message.attributes()));
        return row;
    }

    private static FlatFields fieldsOf(Reading reading) {
        return new FlatFields(reading.message().payload(), FIXED);
    }

    private static List<String> whole(Payload payload) {
        String text = ReadingCells.text(payload);
        return text == null
                ? List.of(payload.mediaType(), "", Base64.getEncoder().encodeToString(payload.bytes()))
                : List.of(payload.mediaType(), text, "");
    }
}
