package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON kept as the text that it is, since a payload's bytes are part of its identity. */
public final class Json {
    /** With a page and an entry around it, a payload stays within the 64 levels that common parsers allow. */
    private static final int MAX_PAYLOAD_DEPTH = 60;

    // Without a table of names, which all requests would share and any of them could fill.
    static final JsonFactory BODIES = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private static final JsonFactory PAYLOADS = BODIES.rebuild()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_PAYLOAD_DEPTH)
                    .build())
            .build();

    private static final Pattern ESCAPED_SURROGATE = Pattern.compile("\\\\u[dD][89a-fA-F]");

    private Json() {}

    /** Returns the text as a JSON string. */
    public static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    /** Tells whether the text is exactly one JSON value, nested at most 60 deep. */
    public static boolean isValue(String text) {
        try (JsonParser parser = PAYLOADS.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    /** Returns the payload as text if it is labelled as JSON and {@linkplain #embeddable(byte[]) can be embedded}. */
    public static @Nullable String embeddable(Payload payload) {
        return payload.isLabelledJson() ? embeddable(payload.sharedBytes()) : null;
    }

    /** Returns the bytes as text if they are one JSON value in UTF-8 that common parsers accept inside another. */
    public static @Nullable String embeddable(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        boolean wellFormed = text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes);
        return wellFormed && isValue(text) && !hasLoneSurrogate(text) ? text : null;
    }

    /** Returns a parser's complaint without the second place or the setting that Jackson ends some of them with. */
    public static String cause(JsonProcessingException failure) {
        return Text.escape(failure.getOriginalMessage().replaceFirst("(?s)( \\([^(]*\\[Source:|: enable `).*", ""));
    }

    /** JavaScript writes one for a string that was cut inside an emoji, and jq then refuses the whole document. */
    private static boolean hasLoneSurrogate(String json) {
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
            return false;
        } catch (IOException tooLong) {
            return true;
        }
    }

    /** Returns the UTF-8 of what a valid JSON string says. */
    static byte[] unquote(String what, byte[] string) {
        for (byte b : string) {
            if (b == '\\') {
                String text = JsonReader.read(string, json -> json.parser().getText());
                Text.checkedLength(what, text, Integer.MAX_VALUE);
                return text.getBytes(UTF_8);
            }
        }
        return Arrays.copyOfRange(string, 1, string.length - 1);
    }
}
