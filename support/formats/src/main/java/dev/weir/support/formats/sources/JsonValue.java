package dev.weir.support.formats.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.message.Payload;
import dev.weir.support.formats.Json;
import dev.weir.support.formats.JsonReader;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A JSON value as the bytes that were sent. It is parsed one level at a time, and only where someone looks. */
final class JsonValue {
    /** The most elements of an array, members of an object or lines of a body. */
    static final int MAX_PARTS = 20_000;

    static final JsonValue ABSENT = new JsonValue("null".getBytes(UTF_8));

    private final byte[] bytes;
    private @Nullable Map<String, JsonValue> parts;

    private JsonValue(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Throws {@link IllegalArgumentException} unless the body is one JSON value. */
    static JsonValue parse(byte[] body) {
        boolean isBareObject = body.length > 1 && body[0] == '{' && body[body.length - 1] == '}';
        if (!isBareObject || body.length > MAX_PARTS) {
            return new JsonValue(JsonReader.read(body, JsonReader::rawValue));
        }
        // The usual message is checked and taken apart in one pass.
        var value = new JsonValue(body);
        value.parts();
        return value;
    }

    /** Writes an object whose values are already JSON. */
    static String object(Map<String, ?> members) {
        var json = new StringJoiner(",", "{", "}");
        members.forEach((name, value) -> json.add(Json.quote(name) + ":" + value));
        return json.toString();
    }

    /** Null counts as absent. */
    boolean isPresent() {
        return bytes[0] != 'n';
    }

    boolean isObject() {
        return bytes[0] == '{';
    }

    boolean isArray() {
        return bytes[0] == '[';
    }

    boolean isString() {
        return bytes[0] == '"';
    }

    boolean isNumber() {
        return bytes[0] == '-' || Character.isDigit(bytes[0]);
    }

    /** Returns an object's members by name, or an array's elements by index. Of two with one name, the last counts. */
    Map<String, JsonValue> parts() {
        if (parts == null) {
            parts = isObject() || isArray() ? JsonReader.read(bytes, this::readParts) : Map.of();
        }
        return parts;
    }

    private Map<String, JsonValue> readParts(JsonReader json) throws IOException {
        var read = new LinkedHashMap<String, JsonValue>();
        JsonParser parser = json.parser();
        while (!parser.nextToken().isStructEnd()) {
            if (read.size() == MAX_PARTS) {
                throw new IllegalArgumentException("an array or object has more than " + MAX_PARTS + " values");
            }
            if (parser.currentToken() != JsonToken.FIELD_NAME) {
                String name = isObject() ? parser.currentName() : Integer.toString(read.size());
                read.put(name, new JsonValue(json.rawValue()));
            }
        }
        return read;
    }

    JsonValue get(String name) {
        return parts().getOrDefault(name, ABSENT);
    }

    JsonValue at(JsonPointer pointer) {
        return pointer.matches() ? this : get(pointer.getMatchingProperty()).at(pointer.tail());
    }

    /** Returns the string at the pointer, or the number as it was written. It must be there, and not be empty. */
    String text(JsonPointer pointer) {
        return at(pointer).text(pointer.toString());
    }

    /** As {@link #text(JsonPointer)}, for this value, which an error calls {@code name}. */
    String text(String name) {
        if (!isString() && !isNumber()) {
            throw new IllegalArgumentException(
                    isPresent() ? name + " is neither a string nor a number" : "the record has no " + name);
        }
        String text = isString() ? JsonReader.read(bytes, json -> json.parser().getText()) : toString();
        if (text.isEmpty()) {
            throw new IllegalArgumentException(name + " is empty");
        }
        return text;
    }

    /** Returns an object of some of the members, sorted by name. */
    Payload only(Predicate<String> names) {
        var members = new TreeMap<>(parts());
        members.keySet().removeIf(names.negate());
        return Payload.json(object(members));
    }

    Payload payload() {
        return Payload.sharing("application/json", bytes);
    }

    /** Returns the JSON. */
    @Override
    public String toString() {
        return new String(bytes, UTF_8);
    }
}
