package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.domain.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A body that is a JSON object of known fields. A field that is null counts as absent. */
final class Form {
    private static final int MAX_BYTES = 64 * 1024;
    private static final ObjectMapper TREES = new ObjectMapper();

    private final JsonNode fields;

    Form(byte[] body, List<String> known) {
        if (body.length > MAX_BYTES) {
            throw Problem.tooLarge("the body is over the limit of " + MAX_BYTES + " bytes");
        }
        fields = Json.parse(body, (parser, text) -> TREES.<JsonNode>readTree(parser));
        if (!fields.isObject()) {
            throw Problem.badRequest("the body must be a JSON object with " + String.join(", ", known));
        }
        fields.fieldNames().forEachRemaining(name -> {
            if (!known.contains(name)) {
                throw Problem.badRequest(
                        "there is no field " + Text.quote(name) + "; there are " + String.join(", ", known));
            }
        });
    }

    String required(String name) {
        String value = optional(name);
        if (value == null) {
            throw Problem.badRequest("the field " + name + " is missing");
        }
        return value;
    }

    @Nullable
    String optional(String name) {
        return fields.hasNonNull(name) ? text(fields.get(name), name + " must be a string") : null;
    }

    /** Takes one string for a list of one. */
    List<String> list(String name) {
        var values = new ArrayList<String>();
        if (fields.hasNonNull(name)) {
            JsonNode field = fields.get(name);
            Iterable<JsonNode> items = field.isArray() ? field : List.of(field);
            items.forEach(item -> values.add(text(item, name + " must be an array of strings")));
        }
        return values;
    }

    private static String text(JsonNode node, String otherwise) {
        if (!node.isTextual()) {
            throw Problem.badRequest(otherwise);
        }
        return node.textValue();
    }
}
