package dev.weir.support.formats.sources;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import java.util.List;
import java.util.Set;

/** ChirpStack 4's events in JSON. The kind of event is in a webhook's query, or at the end of the topic. */
final class ChirpStackFormat implements HttpFormat {
    private static final String EVENT = "event";
    private static final JsonPointer DEVICE = JsonPointer.compile("/deviceInfo/devEui");
    private static final Set<String> DATA = Set.of("fCnt", "fPort", "data");

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        String topic = delivery.topic();
        String kind = topic == null ? delivery.properties().get(EVENT) : topic.substring(topic.lastIndexOf('/') + 1);
        if (kind != null && !kind.equals("up")) {
            return Records.ignored("the event " + Text.quote(kind) + " is not an uplink");
        }
        JsonValue event = JsonValue.parse(delivery.body().sharedBytes());
        // No other event has this field.
        if (kind == null && !event.get("fCnt").isPresent()) {
            throw new IllegalArgumentException("the request has no ?event=, and no uplink's fCnt");
        }
        return List.of(Records.map(delivery, () -> event.text(DEVICE), device -> {
            DeviceTime time = DeviceTime.parseRfc3339("time", event.get("time").text("time"));
            String id = event.get("deduplicationId").text("deduplicationId");
            return Mapped.Reading.of(device, id, time, event.payload()).identifiedBy(event.only(DATA::contains));
        }));
    }

    @Override
    public Set<String> parameters() {
        return Set.of(EVENT);
    }

    @Override
    public boolean senderRetries() {
        return false;
    }
}
