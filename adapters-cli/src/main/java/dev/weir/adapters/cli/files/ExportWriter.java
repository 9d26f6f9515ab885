package dev.weir.adapters.cli.files;

import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Reading;
import dev.weir.support.formats.CsvWriter;
import dev.weir.support.formats.Json;
import dev.weir.support.formats.ReadingCells;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes readings so that {@link ReadingReader} gets the same ones back. */
public final class ExportWriter implements ReadingWriter {
    private final Writer text;
    private final @Nullable CsvWriter csv;

    public ExportWriter(Writer text, Format format, char delimiter) throws IOException {
        this.text = text;
        this.csv = format == Format.CSV ? CsvWriter.quotingAll(text, delimiter) : null;
        if (csv != null) {
            csv.writeRow(Arrays.stream(Field.values()).map(Field::column).toList());
        }
    }

    @Override
    public void write(Reading reading) throws IOException {
        Map<Field, String> fields = fieldsOf(reading);
        if (csv == null) {
            text.write(jsonLine(fields));
        } else {
            csv.writeRow(Arrays.stream(Field.values())
                    .map(field -> fields.getOrDefault(field, ""))
                    .toList());
        }
    }

    @Override
    public void flush() throws IOException {
        (csv == null ? text : csv).flush();
    }

    private static String jsonLine(Map<Field, String> fields) {
        var line = new StringJoiner(",", "{", "}\n");
        fields.forEach((field, value) -> {
            boolean isJson = field == Field.DATA || field == Field.ATTRIBUTES;
            // In JSON a line break can only be white space.
            String json = isJson ? value.replace('\n', ' ').replace('\r', ' ').strip() : Json.quote(value);
            line.add('"' + field.column() + "\":" + json);
        });
        return line.toString();
    }

    private Map<Field, String> fieldsOf(Reading reading) {
        Message message = reading.message();
        var fields = new EnumMap<Field, String>(Field.class);
        fields.put(Field.DEVICE, message.device().value());
        DeviceTime time = message.deviceTime();
        if (time != null) {
            fields.put(Field.DEVICETIME, time.toInstant().toString());
        }
        fields.put(
                Field.RECEIVEDTIME, Instant.ofEpochMilli(reading.receivedAtMs()).toString());
        if (!message.messageId().isEmpty()) {
            fields.put(Field.MESSAGEID, message.messageId());
        }
        Payload payload = message.payload();
        fields.put(Field.DATACONTENTTYPE, payload.mediaType());
        String data = csv == null ? Json.embeddable(payload) : ReadingCells.text(payload);
        if (data != null) {
            fields.put(Field.DATA, data);
        } else {
            fields.put(Field.DATA_BASE64, Base64.getEncoder().encodeToString(payload.bytes()));
        }
        if (!message.attributes().isEmpty()) {
            fields.put(Field.ATTRIBUTES, ReadingCells.json(message.attributes()));
        }
        fields.put(Field.IDENTITY, IdentityText.of(message));
        return fields;
    }
}
