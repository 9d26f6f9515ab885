package dev.weir.adapters.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.text.Text;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Jackson's parser beside the text that it reads, so that a payload can be kept as the very bytes that were sent. */
record JsonReader(JsonParser parser, String document) {
    // Without a table of names, which all requests would share and any of them could fill.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** Lets {@code walk} read the body's one value, and throws a 400 if the body is anything else. */
    static <T> T read(byte[] body, Walk<T> walk) {
        // RFC 8259 lets a parser ignore a byte order mark. Jackson does so in bytes, but not in text.
        String document = Utf8.decode("the body", body).replaceFirst("\\A\uFEFF", "");
        try (JsonParser parser = JSON.createParser(document.toCharArray())) {
            if (parser.nextToken() == null) {
                throw Problem.badRequest("the body is empty, where JSON is expected");
            }
            T result = walk.over(new JsonReader(parser, document));
            requireEnd(parser);
            return result;
        } catch (IOException e) {
            throw invalid(e);
        }
    }

    static void requireEnd(JsonParser parser) throws IOException {
        if (parser.nextToken() != null) {
            throw Problem.badRequest("the body has more than one JSON value" + at(parser.currentTokenLocation()));
        }
    }

    static Problem invalid(IOException failure) {
        if (failure instanceof JsonProcessingException json) {
            // Jackson ends some messages with a second place or a setting of its own, which mean nothing to a client.
            String why = json.getOriginalMessage().split(" \\((?:start marker|for \\w+ starting) at |: enable `", 2)[0];
            return Problem.badRequest("the body is not valid JSON" + at(json.getLocation()) + ": " + Text.escape(why));
        }
        return Problem.badRequest("the body is not valid JSON: " + failure.getMessage());
    }

    private static String at(@Nullable JsonLocation place) {
        return place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
    }

    /** Reads the current value to its end, and returns it as it stands in the document. */
    String source() throws IOException {
        if (parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_STRING)) {
            return parser.getText();
        }
        int from = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren().finishToken();
        return document.substring(from, (int) parser.currentLocation().getCharOffset());
    }

    /** Reads one value to its end. */
    @FunctionalInterface
    interface Walk<T> {
        T over(JsonReader json) throws IOException;
    }
}
