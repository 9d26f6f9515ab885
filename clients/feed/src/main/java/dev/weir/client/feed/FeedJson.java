package dev.weir.client.feed;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Reads the server's JSON. Payloads are cut from the text, since a parser that rebuilt them would change numbers. */
final class FeedJson {
    // Names within payloads come from devices, so no table of them is kept.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();
    private static final List<String> REQUIRED = List.of("id", "type", "time");

    private FeedJson() {}

    static List<FeedEntry> entries(String page) throws IOException {
        try (JsonParser parser = JSON.createParser(page.toCharArray())) {
            boolean array = parser.nextToken() == JsonToken.START_ARRAY;
            var entries = new ArrayList<FeedEntry>();
            while (array && parser.nextToken() == JsonToken.START_OBJECT) {
                entries.add(entry(parser, page));
            }
            if (parser.currentToken() != JsonToken.END_ARRAY) {
                throw new JsonParseException(parser, "a page must be an array of objects");
            }
            return List.copyOf(entries);
        }
    }

    /** Returns the cause that a problem document names, or nothing for another body, such as a proxy's. */
    static Optional<String> detail(String body) {
        try (JsonParser parser = JSON.createParser(body)) {
            while (parser.nextToken() != null) {
                if (parser.hasToken(JsonToken.VALUE_STRING) && "detail".equals(parser.currentName())) {
                    return Optional.of(parser.getText().replaceAll("\\p{Cc}", " "));
                }
            }
            return Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static FeedEntry entry(JsonParser parser, String page) throws IOException {
        int start = tokenStart(parser);
        var members = new HashMap<String, String>();
        String data = null;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            JsonToken value = parser.nextToken();
            if (name.equals("data")) {
                int from = tokenStart(parser);
                parser.skipChildren().finishToken();
                data = page.substring(from, tokenEnd(parser));
            } else if (value.isScalarValue() && value != JsonToken.VALUE_NULL) {
                members.put(name, parser.getText());
            } else {
                parser.skipChildren();
            }
        }
        if (!members.keySet().containsAll(REQUIRED)) {
            throw new JsonParseException(parser, "an entry must have each of " + REQUIRED);
        }
        return new FeedEntry(members, data, page.substring(start, tokenEnd(parser)));
    }

    private static int tokenStart(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    private static int tokenEnd(JsonParser parser) {
        return (int) parser.currentLocation().getCharOffset();
    }
}
