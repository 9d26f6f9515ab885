package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.domain.text.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.util.regex.Pattern;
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

    private static final JsonFactory BODIES = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private static final Pattern ESCAPED_SURROGATE = Pattern.compile("\\\\u[dD][89a-fA-F]");

    private Json() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** Has {@code reading} take the body's one value. A byte order mark is passed over, as RFC 8259 allows. */
    static <T> T parse(byte[] body, Reading<T> reading) {
        try {
            String text = strictly(body).replaceFirst("^\uFEFF", "");
            try (JsonParser parser = BODIES.createParser(text.toCharArray())) {
                if (parser.nextToken() == null) {
                    throw Problem.badRequest("the body is empty; it must be JSON");
                }
                T value = reading.from(parser, text);
                if (parser.nextToken() != null) {
                    throw Problem.badRequest("the body has more than one JSON value; a batch is an array");
                }
                return value;
            }
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            String why = e.getOriginalMessage().replaceFirst("(?s)( \\([^(]*\\[Source:|: enable `).*", "");
            throw Problem.badRequest("the body is not JSON" + place + ": " + Text.escape(why));
        } catch (IOException e) {
            throw Problem.badRequest("the body is not UTF-8");
        }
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
            boolean oneValue =
                    parser.nextToken() != null && parser.skipChildren().nextToken() == null;
            return oneValue && !escapesHalfACharacter(text) ? text : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    /** JavaScript writes that for a string that was cut inside an emoji, and jq would then refuse the whole page. */
    private static boolean escapesHalfACharacter(String json) throws IOException {
        if (json.indexOf('\\') < 0 || !ESCAPED_SURROGATE.matcher(json).find()) {
            return false;
        }
        CharsetEncoder unicode = UTF_8.newEncoder();
        try (JsonParser parser = PAYLOADS.createParser(json)) {
            while (parser.nextToken() != null) {
                if (!unicode.canEncode(parser.getText())) {
                    return true;
                }
            }
        }
        return false;
    }

    static String strictly(byte[] bytes) throws CharacterCodingException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }

    /** Reads a value from its first token to its last. */
    @FunctionalInterface
    interface Reading<T> {
        T from(JsonParser parser, String text) throws IOException;
    }
}
