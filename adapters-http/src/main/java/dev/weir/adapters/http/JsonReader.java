package dev.weir.adapters.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.text.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Walks a JSON document, and gives its values as they were written, so that no number is ever rounded. */
final class JsonReader {
    private static final int MAX_MEMBERS = 256;
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    // Without a table of names, which all requests would share and any of them could fill.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final String document;
    private final JsonParser parser;

    private JsonReader(String document, JsonParser parser) {
        this.document = document;
        this.parser = parser;
    }

    /** Lets {@code walk} read the body's one value, and throws a 400 if the body is anything else. */
    static <T> T read(byte[] body, Walk<T> walk) {
        String text = Utf8.decode("the body", body);
        String document = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        try (JsonParser parser = JSON.createParser(document.toCharArray())) {
            if (parser.nextToken() == null) {
                throw Problem.badRequest("the body is empty, where JSON is expected");
            }
            T result = walk.over(new JsonReader(document, parser));
            if (parser.nextToken() != null) {
                throw Problem.badRequest("the body has more than one JSON value" + at(parser.currentTokenLocation()));
            }
            return result;
        } catch (JsonProcessingException e) {
            // Jackson ends some messages with a second place, in a form that means nothing to a client.
            String why = e.getOriginalMessage().split(" \\((?:start marker|for \\w+ starting) at ", 2)[0];
            throw Problem.badRequest("the body is not valid JSON" + at(e.getLocation()) + ": " + Text.escape(why));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String at(@Nullable JsonLocation place) {
        return place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
    }

    /** Returns valid JSON without its white space. */
    static String compact(String json) {
        var out = new StringWriter();
        try (JsonParser parser = JSON.createParser(json);
                JsonGenerator generator = JSON.createGenerator(out)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    /** Reads the current value, which must be an object, into a map that the caller may change. */
    Map<String, JsonValue> object(String what) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Problem.badRequest(what + " must be a JSON object");
        }
        var members = new LinkedHashMap<String, JsonValue>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            parser.nextToken();
            if (members.put(name, value()) != null) {
                throw Problem.badRequest(Text.quote(name) + " is given more than once");
            }
            if (members.size() > MAX_MEMBERS) {
                throw Problem.badRequest(what + " has more than " + MAX_MEMBERS + " members");
            }
        }
        return members;
    }

    /** Reads the current value, whatever it is. */
    JsonValue value() throws IOException {
        JsonToken kind = parser.currentToken();
        if (kind.isScalarValue() && kind != JsonToken.VALUE_STRING) {
            return new JsonValue(kind, parser.getText(), parser.getText());
        }
        int from = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren().finishToken();
        String source = document.substring(from, (int) parser.currentLocation().getCharOffset());
        return new JsonValue(kind, source, kind == JsonToken.VALUE_STRING ? parser.getText() : source);
    }

    void enterArray(String what) {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            throw Problem.badRequest(what + " must be a JSON array");
        }
    }

    /** Moves to the array's next element, and tells whether there is one. */
    boolean nextElement() throws IOException {
        return parser.nextToken() != JsonToken.END_ARRAY;
    }

    /** Reads one value to its end. */
    @FunctionalInterface
    interface Walk<T> {
        T over(JsonReader json) throws IOException;
    }
}
