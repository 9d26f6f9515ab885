package dev.weir.adapters.cli.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.internal.Text;
import dev.weir.support.formats.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Splits a JSON object into its fields, each kept as it was written, since a payload's bytes are part of its identity. */
final class JsonFields {

    static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private JsonFields() {}

    /** Returns the object's fields as the cells of a row. */
    static Map<String, Cell> byKey(String text) {
        var cells = new LinkedHashMap<String, Cell>();
        for (Cell cell : of(text)) {
            Cell alike = cells.putIfAbsent(Names.key(cell.column()), cell);
            if (alike != null
                    && (alike.column().equals(cell.column())
                            || cells.put(Names.exactKey(cell.column()), cell) != null)) {
                throw new IllegalArgumentException("there are two fields named " + Text.quote(cell.column()));
            }
        }
        return cells;
    }

    /** Returns the fields of the one object that the text must be. */
    static List<Cell> of(String text) {
        try (JsonParser parser = PARSERS.createParser(text.toCharArray())) {
            var fields = new ArrayList<Cell>();
            boolean object = parser.nextToken() == JsonToken.START_OBJECT;
            while (object && parser.nextToken() == JsonToken.FIELD_NAME) {
                fields.add(field(parser, text));
            }
            if (!object || parser.nextToken() != null) {
                throw new IllegalArgumentException("this is not one JSON object");
            }
            return fields;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("this is not JSON: " + Json.cause(e), e);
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
