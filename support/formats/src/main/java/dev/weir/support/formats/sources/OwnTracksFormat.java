package dev.weir.support.formats.sources;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import dev.weir.support.formats.TimeFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The OwnTracks app's locations, and its transitions into and out of regions. */
final class OwnTracksFormat implements HttpFormat {
    private static final String USER = "X-Limit-U";
    private static final String DEVICE = "X-Limit-D";
    private static final Pattern TOPIC = Pattern.compile("owntracks/([^/]+/[^/]+)(/event)?");
    private static final TimeFormat SECONDS = new TimeFormat("seconds", null, "");
    // These describe the sending, not the position.
    private static final Set<String> METADATA = Set.of("_id", "_http", "created_at", "topic", "conn", "SSID", "BSSID");

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        if (delivery.body().size() == 0) {
            return Records.ignored("the message is empty, as when a friend is deleted");
        }
        JsonValue message = JsonValue.parse(delivery.body().sharedBytes());
        String type = message.get("_type").text("_type");
        if (type.equals("encrypted")) {
            throw new IllegalArgumentException("the message is encrypted; clear the app's encryption key, and use TLS");
        } else if (!type.equals("location") && !type.equals("transition")) {
            return Records.ignored("a message of the type " + Text.quote(type) + " is not a position");
        }
        return List.of(Records.map(delivery, () -> device(delivery, message), device -> {
            DeviceTime time = SECONDS.read("tst", message.get("tst").text("tst"));
            return Mapped.Reading.of(device, "", time, message.payload())
                    .identifiedBy(message.only(name -> !METADATA.contains(name)));
        }));
    }

    /** Leaves a topic of another shape to the source's filter. */
    private static @Nullable String device(Delivery delivery, JsonValue message) {
        Map<String, String> given = delivery.properties();
        String user = given.getOrDefault("u", given.getOrDefault(USER, ""));
        String device = given.getOrDefault("d", given.getOrDefault(DEVICE, ""));
        if (!user.isEmpty() && !device.isEmpty()) {
            return user + "/" + device;
        }
        String inBody = message.get("topic").isPresent() ? message.get("topic").text("topic") : "";
        Matcher topic = TOPIC.matcher(Objects.requireNonNullElse(delivery.topic(), inBody));
        return topic.matches() ? topic.group(1) : null;
    }

    @Override
    public Set<String> parameters() {
        return Set.of("u", "d");
    }

    @Override
    public Set<String> headers() {
        return Set.of(USER, DEVICE);
    }

    /** The app reads the answer as a list of messages for it. */
    @Override
    public Response accepted() {
        return new Response(200, "[]");
    }
}
