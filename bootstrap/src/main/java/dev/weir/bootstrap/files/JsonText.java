package dev.weir.bootstrap.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** JSON kept as the text that it is, since a payload's bytes are part of its identity. */
final class JsonText {
    // As in feeds: with a line around it, a payload stays within what common parsers allow.
    private static final int MAX_PAYLOAD_DEPTH = 60;
    private static final JsonFactory LINES = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();
    private static final JsonFactory PAYLOADS = LINES.rebuild()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_PAYLOAD_DEPTH)
                    .build())
            .build();

    private JsonText() {}

    static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    static boolean isValue(String text) {
        try (JsonParser parser = PAYLOADS.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    /** Returns the fields of the one object that the text must be. */
    static List<Cell> fields(String text) {
        try (JsonParser parser = LINES.createParser(text.toCharArray())) {
            var fields = new ArrayList<Cell>();
            boolean object = parser.nextToken() == JsonToken.START_OBJECT;
            while (object && parser.nextToken() == JsonToken.FIELD_NAME) {
                fields.add(field(parser, text));
            }
            if (!object || parser.nextToken() != null) {
                throw new IllegalArgumentException(
                        "this is not one JSON object; jq -c '.[]' turns an array into lines");
            }
            return fields;
        } catch (JsonProcessingException e) {
            String why = e.getOriginalMessage().replaceFirst("(?s)( \\([^(]*\\[Source:|: enable `).*", "");
            throw new IllegalArgumentException("this is not JSON: " + why, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Cell field(JsonParser parser, String text) throws IOException {
        String name = parser.currentName();
        JsonToken token = parser.nextToken();
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren().finishToken();
        String json = text.substring(start, (int) parser.currentLocation().getCharOffset());
        return new Cell(
                name,
                token == JsonToken.VALUE_STRING ? parser.getText() : token == JsonToken.VALUE_NULL ? "" : json,
                json);
    }
}
