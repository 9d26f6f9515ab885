package dev.weir.support.formats.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import dev.weir.support.formats.Json;
import dev.weir.support.formats.TimeFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A position in a query or a form, as OsmAnd and many trackers send it, or in Traccar Client's JSON. */
final class OsmAndFormat implements HttpFormat {
    private static final Set<String> IDS = Set.of("id", "deviceid");
    private static final Pattern LITERAL =
            Pattern.compile("true|false|-?(0|[1-9]\\d{0,14})(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?");
    // The protocol has seconds and milliseconds in one field, and tells them apart by size.
    private static final Pattern IN_SECONDS = Pattern.compile("\\d{1,10}(\\.\\d+)?");
    private static final TimeFormat SECONDS = new TimeFormat("seconds", null, "");
    private static final JsonPointer TIME = JsonPointer.compile("/location/timestamp");

    private final TimeFormat times;

    OsmAndFormat(FormatSettings settings) {
        times = new TimeFormat(null, settings.zone(), "");
    }

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        String body = new String(delivery.body().sharedBytes(), ISO_8859_1).strip();
        if (body.startsWith("{")) {
            return List.of(fromJson(delivery));
        }
        String form = UrlEncoded.without(Set.of(UrlEncoded.ACCESS_TOKEN), body);
        String pairs = delivery.properties().getOrDefault(QUERY, "") + "&" + form;
        // Empty pairs guard the ends, where they would otherwise be read differently on release from quarantine.
        String kept = form.startsWith("{") || !form.equals(form.strip()) ? "&" + form + "&" : form;
        Delivery part = delivery.withBody(Payload.of(delivery.body().mediaType(), kept.getBytes(ISO_8859_1)));
        return List.of(Records.map(
                part, () -> device(UrlEncoded.parse(pairs)), device -> fromPairs(device, UrlEncoded.parse(pairs))));
    }

    private Mapped fromJson(Delivery delivery) {
        JsonValue message = JsonValue.parse(delivery.body().sharedBytes());
        return Records.map(
                delivery,
                () -> message.get("device_id").text("device_id"),
                device -> Mapped.Reading.of(device, "", time(message.text(TIME)), message.payload())
                        .identifiedBy(message.get("location").payload()));
    }

    private static @Nullable String device(Map<String, List<String>> pairs) {
        return single("id", IDS.stream().flatMap(name -> pairs.getOrDefault(name, List.of()).stream()));
    }

    private Mapped.Reading fromPairs(@Nullable String device, Map<String, List<String>> pairs) {
        String timestamp = single("timestamp", pairs.getOrDefault("timestamp", List.of()).stream());
        var members = new TreeMap<String, String>();
        pairs.forEach(
                (name, values) -> members.put(name, IDS.contains(name) ? Json.quote(values.get(0)) : json(values)));
        String[] location = pairs.getOrDefault("location", List.of("")).get(0).split(",", -1);
        if (location.length == 2) {
            members.putIfAbsent("lat", json(location[0]));
            members.putIfAbsent("lon", json(location[1]));
        }
        return Mapped.Reading.of(
                device, "", timestamp == null ? null : time(timestamp), Payload.json(JsonValue.object(members)));
    }

    private static @Nullable String single(String name, Stream<String> given) {
        List<String> values = given.distinct().toList();
        if (values.size() > 1) {
            throw new IllegalArgumentException("the position has more than one " + name);
        }
        return values.isEmpty() ? null : values.get(0);
    }

    /** A name such as {@code wifi} may be repeated. */
    private static String json(List<String> values) {
        return values.size() == 1
                ? json(values.get(0))
                : values.stream().map(OsmAndFormat::json).collect(Collectors.joining(",", "[", "]"));
    }

    private static String json(String value) {
        return LITERAL.matcher(value).matches() ? value : Json.quote(value);
    }

    private DeviceTime time(String text) {
        // The plus of an offset that was not percent-encoded has become a space.
        return (IN_SECONDS.matcher(text).matches() ? SECONDS : times)
                .read("timestamp", text.replaceFirst("(?<=:\\d\\d(\\.\\d{1,9})?) (?=\\d\\d:?\\d\\d$)", "+"));
    }

    @Override
    public boolean readsWholeQuery() {
        return true;
    }

    @Override
    public Optional<Response> intercept(String path, Delivery delivery) {
        if (delivery.body().size() == 0
                && delivery.properties().getOrDefault(QUERY, "").isEmpty()) {
            throw new IllegalArgumentException("the request has no position in its query or its body");
        }
        return Optional.empty();
    }

    @Override
    public Response accepted() {
        return new Response(200, "");
    }
}
