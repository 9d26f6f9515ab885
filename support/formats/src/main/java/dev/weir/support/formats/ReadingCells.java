package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Payload;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parts of a reading that take one CSV cell each, though they are not plain text. */
public final class ReadingCells {
    private ReadingCells() {}

    /** Returns the payload as text if it is labelled as JSON or text, and a cell can hold it byte for byte. */
    public static @Nullable String text(Payload payload) {
        String text = new String(payload.sharedBytes(), UTF_8);
        boolean labelledText = payload.isLabelledJson() || payload.mediaType().startsWith("text/");
        return labelledText && isPrintable(text) && Arrays.equals(text.getBytes(UTF_8), payload.sharedBytes())
                ? text
                : null;
    }

    /** Returns the attributes as a JSON object. */
    public static String json(Attributes attributes) {
        return attributes.values().entrySet().stream()
                .map(attribute -> Json.quote(attribute.getKey()) + ":" + Json.quote(attribute.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
    }

    static boolean isPrintable(String text) {
        return text.chars()
                .noneMatch(unit -> Character.isISOControl(unit) && unit != '\t' && unit != '\r' && unit != '\n');
    }
}
