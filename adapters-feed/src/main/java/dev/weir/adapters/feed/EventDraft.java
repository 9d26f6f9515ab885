package dev.weir.adapters.feed;

import dev.weir.domain.feed.Event;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A CloudEvent's attributes as they arrive, and the rules that make an event of them. */
final class EventDraft {
    private static final String MEDIA_TYPE = "datacontenttype";
    private static final Set<String> OWN =
            Set.of("specversion", "source", "id", "type", "subject", "method", MEDIA_TYPE);

    // Shorter names first, so that "time" becomes "origintime", and an "origintime" from further up moves on.
    private final Map<String, String> values =
            new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));

    void put(String name, String value) {
        if (values.put(name, value) != null) {
            throw new IllegalArgumentException(Text.quote(name) + " is given twice");
        }
        if (values.size() > Attributes.MAX_COUNT + OWN.size()) {
            throw new IllegalArgumentException("there are more than " + Attributes.MAX_COUNT + " attributes");
        }
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    @Nullable
    String mediaType() {
        return values.get(MEDIA_TYPE);
    }

    Event with(@Nullable Payload data) {
        String version = required("specversion");
        if (!version.equals("1.0")) {
            throw new IllegalArgumentException("specversion is " + Text.quote(version) + "; it must be \"1.0\"");
        }
        checkTime(values.get("time"));
        checkSchema(values.get("dataschema"));
        return new Event(
                required("source"),
                required("id"),
                required("type"),
                values.get("subject"),
                isDelete(),
                data,
                others());
    }

    private String required(String name) {
        String value = values.get(name);
        if (value == null) {
            throw new IllegalArgumentException("the attribute " + name + " is missing");
        }
        return value;
    }

    private boolean isDelete() {
        String method = values.getOrDefault("method", "PUT");
        return switch (method.toUpperCase(Locale.ROOT)) {
            case "PUT" -> false;
            case "DELETE" -> true;
            default ->
                throw new IllegalArgumentException("method is " + Text.quote(method) + "; it must be PUT or DELETE");
        };
    }

    private Attributes others() {
        var kept = new HashMap<String, String>();
        values.forEach((name, value) -> {
            if (!OWN.contains(name)) {
                String shown = name;
                while (isWeirs(shown) || kept.containsKey(shown)) {
                    shown = "origin" + shown;
                }
                kept.put(shown, value);
            }
        });
        return new Attributes(kept);
    }

    private static boolean isWeirs(String name) {
        return Attributes.isReserved(name) || name.equals(Event.ORIGIN_ID) || name.equals(Event.ORIGIN_SOURCE);
    }

    private static void checkTime(@Nullable String time) {
        if (time != null && !Times.isTime(time)) {
            throw new IllegalArgumentException(
                    "time is " + Text.quote(time) + "; it must be RFC 3339, such as 2026-03-01T10:00:00Z");
        }
    }

    /** One that is wrong would stop each reader that checks it, at this entry and for good. */
    private static void checkSchema(@Nullable String schema) {
        if (schema != null && !isAbsoluteUri(schema)) {
            throw new IllegalArgumentException("dataschema is " + Text.quote(schema) + "; it must be an absolute URI");
        }
    }

    private static boolean isAbsoluteUri(String text) {
        try {
            return new URI(text).isAbsolute();
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
