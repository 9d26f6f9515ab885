package dev.weir.adapters.http;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a CloudEvent's attributes mean to Weir, whichever mode they came in. */
record EventContext(DeviceId device, String key, OptionalLong timeMs, Attributes kept) {
    static final String DATA_CONTENT_TYPE = "datacontenttype";

    /** These become parts of the message itself. */
    private static final Set<String> CONSUMED = Set.of("specversion", "source", "id", "time", DATA_CONTENT_TYPE);

    private static final String ORIGIN = "origin";

    static EventContext of(Map<String, String> attributes) {
        String version = required(attributes, "specversion");
        if (!version.equals("1.0")) {
            throw Problem.badRequest("specversion is " + Text.quote(version) + "; only \"1.0\" is supported");
        }
        String key = required(attributes, "id");
        DeviceId device = DeviceId.of(required(attributes, "source"));
        required(attributes, "type");
        checkSchema(attributes.get("dataschema"));
        String time = attributes.get("time");
        OptionalLong timeMs =
                time == null ? OptionalLong.empty() : OptionalLong.of(DeviceTime.fromRfc3339("time", time));
        return new EventContext(device, key, timeMs, keep(attributes));
    }

    Message messageWith(Payload data) {
        Message message = Message.keyed(device, key, data).withAttributes(kept);
        return timeMs.isPresent() ? message.withDeviceTime(timeMs.getAsLong()) : message;
    }

    private static String required(Map<String, String> attributes, String name) {
        String value = attributes.get(name);
        if (value == null || value.isEmpty()) {
            throw Problem.badRequest("the attribute " + name + " is " + (value == null ? "missing" : "empty"));
        }
        return value;
    }

    /** It reaches the feed under its own name, where one that is no URI would stop readers that check. */
    private static void checkSchema(@Nullable String schema) {
        try {
            if (schema != null && !new URI(schema).isAbsolute()) {
                throw new URISyntaxException(schema, "it has no scheme");
            }
        } catch (URISyntaxException e) {
            throw Problem.badRequest("dataschema is not an absolute URI: " + e.getReason());
        }
    }

    /** Shorter names go first, so {@code type} always becomes {@code origintype}, and one of that name moves on. */
    private static Attributes keep(Map<String, String> attributes) {
        var names = new ArrayList<>(attributes.keySet());
        names.removeAll(CONSUMED);
        names.sort(Comparator.comparingInt(String::length));
        var kept = new HashMap<String, String>();
        for (String name : names) {
            String free = name;
            while (Attributes.isReserved(free) || kept.containsKey(free)) {
                free = ORIGIN + free;
            }
            kept.put(free, attributes.get(name));
        }
        return new Attributes(kept);
    }
}
