package dev.weir.support.formats.series;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads one number from JSON payloads, for a series, without building a tree. It gives null for a payload that is not
 * one JSON value in UTF-8, or has anything but a number there. Of two members with one name the last counts. It is
 * thread-safe.
 */
public final class JsonField implements Function<byte[], @Nullable Number> {
    // One for each field, since it keeps a table of the names that it has seen.
    private final JsonFactory json = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    private final JsonPointer pointer;

    private JsonField(JsonPointer pointer) {
        this.pointer = pointer;
    }

    /**
     * Takes the name of a top-level member, such as {@code kwh}, or a JSON Pointer, such as {@code /phases/0/volts}. The
     * empty pointer is for payloads that are a bare number.
     */
    public static JsonField of(String field) {
        return new JsonField(
                field.isEmpty() || field.startsWith("/")
                        ? JsonPointer.compile(field)
                        : JsonPointer.empty().appendProperty(field));
    }

    @Override
    public @Nullable BigDecimal apply(byte[] payload) {
        try (JsonParser parser = json.createParser(payload)) {
            BigDecimal number = parser.nextToken() == null ? null : numberAt(pointer, parser);
            return parser.nextToken() == null ? number : null;
        } catch (IOException | NumberFormatException notJson) {
            return null;
        }
    }

    /** Reads the current value to its end. */
    private static @Nullable BigDecimal numberAt(JsonPointer path, JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (path.matches() || !token.isStructStart()) {
            parser.skipChildren();
            return path.matches() && token.isNumeric() ? parser.getDecimalValue() : null;
        }
        BigDecimal number = null;
        for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
            if (token == JsonToken.START_ARRAY
                    ? path.matchesElement(index)
                    : path.matchesProperty(parser.currentName())) {
                number = numberAt(path.tail(), parser);
            } else {
                parser.skipChildren();
            }
        }
        return number;
    }
}
