package dev.weir.support.formats.sources;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import dev.weir.domain.source.SourceFormat;
import java.util.List;
import java.util.Set;

/** The Things Stack's messages, by webhook or MQTT. It leaves out each field that is zero or empty. */
final class ThingsStackFormat implements SourceFormat {
    private static final JsonPointer DEVICE = JsonPointer.compile("/end_device_ids/device_id");
    private static final JsonPointer TIME = JsonPointer.compile("/uplink_message/received_at");

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        JsonValue message = JsonValue.parse(delivery.body().sharedBytes());
        JsonValue uplink = message.get("uplink_message");
        if (message.at(DEVICE).isPresent() && !uplink.isPresent()) {
            return Records.ignored("the message is not an uplink");
        }
        return List.of(Records.map(delivery, () -> message.text(DEVICE), device -> {
            DeviceTime time = DeviceTime.parseRfc3339(TIME.toString(), message.text(TIME));
            String counter =
                    uplink.get("f_cnt").isPresent() ? uplink.get("f_cnt").text("f_cnt") : "0";
            // A webhook can be set to leave out the frame.
            String data = uplink.get("frm_payload").isPresent() ? "frm_payload" : "decoded_payload";
            return Mapped.Reading.of(device, counter, time, message.payload())
                    .identifiedBy(uplink.only(Set.of("f_port", data)::contains));
        }));
    }

    /** Its webhooks are retried only on paid plans. */
    @Override
    public boolean senderRetries() {
        return false;
    }
}
