package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Event;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One valid CloudEvent, whichever mode it came in, and what it becomes in Weir. */
final class CloudEvent {
    static final String DATA_CONTENT_TYPE = "datacontenttype";
    static final String DATA_SCHEMA = "dataschema";

    // These become parts of the message or event itself. All others are kept as attributes.
    private static final Set<String> IN_MESSAGE = Set.of("specversion", "source", "id", "time", DATA_CONTENT_TYPE);
    private static final Set<String> IN_EVENT =
            Set.of("specversion", "source", "id", "type", "subject", "method", DATA_CONTENT_TYPE);

    private static final byte[] JSON_NULL = "null".getBytes(UTF_8);

    private final Map<String, String> attributes;
    private final String id;
    private final String source;
    private final String type;
    private final @Nullable DeviceTime time;
    private final @Nullable Payload data;

    CloudEvent(Map<String, String> attributes, @Nullable Payload data) {
        this.attributes = attributes;
        this.data = data;
        String version = required("specversion");
        if (!version.equals("1.0")) {
            throw new IllegalArgumentException("specversion is " + Text.quote(version) + "; it must be \"1.0\"");
        }
        id = required("id");
        source = required("source");
        type = required("type");
        String timeText = attributes.get("time");
        time = timeText == null ? null : DeviceTime.parseRfc3339("time", timeText);
        String schema = attributes.get(DATA_SCHEMA);
        if (schema != null && !isAbsoluteUri(schema)) {
            throw new IllegalArgumentException(
                    "dataschema is " + Text.quote(schema) + ", which is not an absolute URI");
        }
    }

    /** The source is the device, and the id its key. */
    Message toMessage() {
        Payload payload = data != null ? data : Payload.of(attributes.getOrDefault(DATA_CONTENT_TYPE, ""), new byte[0]);
        return Message.of(DeviceId.of(source), id, time, payload)
                .withAttributes(attributesBut(IN_MESSAGE, Attributes::isReserved));
    }

    Event toEvent() {
        boolean tombstone = isDelete();
        // Serializers that write every member give a tombstone "data": null.
        boolean noData = data == null || (tombstone && Arrays.equals(data.sharedBytes(), JSON_NULL));
        Attributes others = attributesBut(
                IN_EVENT,
                name -> Attributes.isReserved(name)
                        || name.equals(Event.ORIGIN_ID)
                        || name.equals(Event.ORIGIN_SOURCE));
        return new Event(source, id, type, attributes.get("subject"), tombstone, noData ? null : data, others);
    }

    static boolean isAbsoluteUri(String text) {
        try {
            return new URI(text).isAbsolute();
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private String required(String name) {
        String value = attributes.get(name);
        if (value == null || value.isEmpty()) {
            throw new IllegalArgumentException(
                    "the attribute " + name + " is " + (value == null ? "missing" : "empty"));
        }
        return value;
    }

    private boolean isDelete() {
        String method = attributes.getOrDefault("method", "PUT");
        return switch (method.toUpperCase(Locale.ROOT)) {
            case "PUT" -> false;
            case "DELETE" -> true;
            default ->
                throw new IllegalArgumentException("method is " + Text.quote(method) + "; it must be PUT or DELETE");
        };
    }

    private Attributes attributesBut(Set<String> consumed, Predicate<String> reserved) {
        var rest = new HashMap<>(attributes);
        rest.keySet().removeAll(consumed);
        return new Attributes(OriginNames.rename(rest, reserved));
    }
}
