package dev.weir.support.formats;

import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.feed.Event;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads a request in the three modes of the CloudEvents 1.0 HTTP binding: binary, structured and batched. JSON data is
 * kept byte for byte.
 *
 * <p>Give all of the request's headers. Their names may be in any case, and their values have a character for each
 * byte, as servers give them. A request that is not valid throws {@link IllegalArgumentException}.
 */
public final class CloudEvents {
    static final int MAX_BATCH_EVENTS = 10_000;

    private static final String STRUCTURED = "application/cloudevents";
    private static final String BATCH = "application/cloudevents-batch";
    private static final String HEADER_PREFIX = "ce-";

    private CloudEvents() {}

    /** Reads devices' messages. A body labelled {@code application/json} may be one event or an array of them. */
    public static List<Message> messages(Map<String, List<String>> headers, byte[] body) {
        return read(Mode.of(headers), headers, body, CloudEvent::toMessage);
    }

    /** Reads a publisher's events. Unless it is in binary mode, the body may be one or an array, whatever its label. */
    public static List<Event> events(Map<String, List<String>> headers, byte[] body) {
        return read(Mode.of(headers) == Mode.BINARY ? Mode.BINARY : Mode.JSON, headers, body, CloudEvent::toEvent);
    }

    private static <T> List<T> read(
            Mode mode, Map<String, List<String>> headers, byte[] body, Function<CloudEvent, T> convert) {
        if (mode == Mode.NONE) {
            throw new IllegalArgumentException("this is not a CloudEvent: send ce-… headers, or the Content-Type "
                    + STRUCTURED + "+json or " + BATCH + "+json");
        }
        if (mode == Mode.BINARY) {
            return List.of(convert.apply(binary(headers, body)));
        }
        return JsonReader.read(body, json -> {
            boolean array = json.parser().hasToken(JsonToken.START_ARRAY);
            return mode == Mode.BATCHED || (mode == Mode.JSON && array)
                    ? JsonEventFormat.batch(json, convert)
                    : List.of(convert.apply(JsonEventFormat.event(json)));
        });
    }

    private static CloudEvent binary(Map<String, List<String>> headers, byte[] body) {
        var attributes = new HashMap<String, String>();
        headers.forEach((header, values) -> {
            if (isAttribute(header)) {
                String name = header.toLowerCase(Locale.ROOT);
                String value = HttpText.percentDecode(name, HttpText.unquote(only(name, values)));
                attributes.put(name.substring(HEADER_PREFIX.length()), value);
            }
        });
        String mediaType = attributes.computeIfAbsent(CloudEvent.DATA_CONTENT_TYPE, absent -> contentType(headers));
        return new CloudEvent(attributes, body.length == 0 ? null : Payload.sharing(mediaType, body));
    }

    private static boolean isAttribute(String header) {
        return header.regionMatches(true, 0, HEADER_PREFIX, 0, HEADER_PREFIX.length());
    }

    private static String contentType(Map<String, List<String>> headers) {
        for (Map.Entry<String, List<String>> header : headers.entrySet()) {
            if (header.getKey().equalsIgnoreCase("Content-Type")) {
                return HttpText.utf8("Content-Type", only("Content-Type", header.getValue()));
            }
        }
        return "";
    }

    private static String only(String header, List<String> values) {
        if (values.stream().distinct().count() > 1) {
            throw new IllegalArgumentException("the header " + header + " is given more than once");
        }
        return values.get(0);
    }

    private enum Mode {
        BINARY,
        STRUCTURED,
        BATCHED,
        /** One event or a batch, under the label that {@code curl --json} and most HTTP libraries give. */
        JSON,
        NONE;

        static Mode of(Map<String, List<String>> headers) {
            String mediaType = contentType(headers).split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
            if (!mediaType.startsWith(CloudEvents.STRUCTURED)) {
                if (headers.keySet().stream().anyMatch(CloudEvents::isAttribute)) {
                    return BINARY;
                }
                return mediaType.equals("application/json") ? JSON : NONE;
            }
            return switch (mediaType) {
                case CloudEvents.STRUCTURED, CloudEvents.STRUCTURED + "+json" -> STRUCTURED;
                case BATCH, BATCH + "+json" -> BATCHED;
                default ->
                    throw new UnsupportedFormatException(
                            "the event format " + Text.quote(mediaType) + " is not supported: use JSON or binary mode");
            };
        }
    }

    /** The batch is over a limit. Over HTTP this is 413. */
    public static final class TooLargeException extends IllegalArgumentException {
        TooLargeException(String message) {
            super(message);
        }
    }

    /** The events are in a format other than JSON. Over HTTP this is 415. */
    public static final class UnsupportedFormatException extends IllegalArgumentException {
        UnsupportedFormatException(String message) {
            super(message);
        }
    }
}
