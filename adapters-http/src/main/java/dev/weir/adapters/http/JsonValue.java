package dev.weir.adapters.http;

import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.text.Text;

/**
 * A JSON value that was read and not converted. Each accessor names the value in its error.
 *
 * @param kind its first token
 * @param source as it stood in the document
 * @param text a string's content, and otherwise the source
 */
record JsonValue(JsonToken kind, String source, String text) {
    boolean isNull() {
        return kind == JsonToken.VALUE_NULL;
    }

    String string(String name) {
        require(kind == JsonToken.VALUE_STRING, name, "a string");
        return text;
    }

    String scalar(String name) {
        require(kind.isScalarValue(), Text.quote(name), "a string, a number, true or false");
        return text;
    }

    boolean bool(String name) {
        require(kind.isBoolean(), name, "true or false");
        return kind == JsonToken.VALUE_TRUE;
    }

    /** Takes {@code 5000.0} and {@code 5e3} too, which is how some languages write whole numbers. */
    long wholeNumber(String name) {
        double value = kind.isNumeric() ? Double.parseDouble(text) : Double.NaN;
        require(value == Math.rint(value), name, "a whole number");
        return (long) value;
    }

    /** Returns an object without its white space, and with its numbers as they were written. */
    String compactObject(String name) {
        require(kind == JsonToken.START_OBJECT, name, "an object");
        return JsonReader.compact(source);
    }

    private static void require(boolean holds, String name, String expected) {
        if (!holds) {
            throw Problem.badRequest(name + " must be " + expected);
        }
    }
}
