package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The values in a payload that is a JSON object, by the names of their columns in a {@link FlatTable}. */
final class FlatFields {
    static final int MAX_NAME_CHARS = 256;

    private final Collection<String> reserved;
    private final Map<String, String> cells = new LinkedHashMap<>();
    private boolean complete = true;

    /** Reads a payload. No field gets one of the {@code reserved} names, which are in lower case. */
    FlatFields(Payload payload, Collection<String> reserved) {
        this.reserved = reserved;
        if (Json.embeddable(payload) == null || !JsonReader.read(payload.sharedBytes(), this::readPayload)) {
            complete = false;
        }
    }

    Map<String, String> cells() {
        return cells;
    }

    /** Tells whether the cells hold all of the payload. */
    boolean isComplete() {
        return complete;
    }

    private boolean readPayload(JsonReader json) throws IOException {
        if (json.parser().hasToken(JsonToken.START_OBJECT)) {
            return readObject(json, "");
        }
        json.parser().skipChildren();
        return false;
    }

    /** Returns whether the object has any field. */
    private boolean readObject(JsonReader json, String parent) throws IOException {
        JsonParser parser = json.parser();
        boolean any = false;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            any = true;
            String name = parser.currentName();
            String pointer = parent + "/" + name.replace("~", "~0").replace("/", "~1");
            String column = parent.isEmpty() && isPlain(name) ? name : pointer;
            JsonToken token = parser.nextToken();
            if (column.length() > MAX_NAME_CHARS || !ReadingCells.isPrintable(column)) {
                complete = false;
                parser.skipChildren();
            } else if (token != JsonToken.START_OBJECT) {
                put(column, cell(json, token));
            } else if (!readObject(json, pointer)) {
                put(column, "{}");
            }
        }
        return any;
    }

    private boolean isPlain(String name) {
        return !name.isBlank() && !name.startsWith("/") && !reserved.contains(name.toLowerCase(Locale.ROOT));
    }

    private static String cell(JsonReader json, JsonToken token) throws IOException {
        return switch (token) {
            case VALUE_NULL -> "";
            case START_ARRAY -> new String(json.rawValue(), UTF_8);
            default -> json.parser().getText();
        };
    }

    /** JSON allows a name twice, and a cell has room for one value. */
    private void put(String column, String cell) {
        if (!ReadingCells.isPrintable(cell) || cells.put(column, cell) != null) {
            complete = false;
        }
    }
}
