package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** The module's use of Jackson. */
final class Json {
    /** With the page and the entry around it, a payload stays within the 64 levels that common parsers allow. */
    static final int MAX_PAYLOAD_DEPTH = 60;

    static final JsonFactory PAYLOADS = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_PAYLOAD_DEPTH)
                    .build())
            .build();

    private Json() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static byte[] bytes(JsonNode node) {
        return node.toString().getBytes(UTF_8);
    }

    /** Returns the bytes as text if they are exactly one JSON value in UTF-8, and so can stand inside another. */
    static @Nullable String embeddable(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        try (JsonParser parser = PAYLOADS.createParser(text)) {
            if (text.indexOf('\uFFFD') >= 0) {
                strictly(bytes);
            }
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null ? text : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    static String strictly(byte[] bytes) throws CharacterCodingException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }
}
