package dev.weir.adapters.http;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import java.util.List;
import java.util.Objects;

/** Reads {@code POST /devices/ID/readings}. */
final class Readings {
    private static final HttpString KEY = new HttpString("Idempotency-Key");
    private static final HttpString TIME = new HttpString("Weir-Time");

    private Readings() {}

    static Ingestion.Decoder decoder(Request request, boolean payloadAsIdentity) {
        DeviceId device = request.device();
        String mediaType = Objects.requireNonNullElse(request.text(Headers.CONTENT_TYPE), "");
        String key = keyOf(request);
        String time = request.header(TIME);
        if (time == null) {
            if (key.isEmpty() && !payloadAsIdentity) {
                throw Problem.badRequest(
                        "a reading needs an Idempotency-Key or a Weir-Time header, so that a resend can be recognised");
            }
            return body -> List.of(Message.keyed(device, key, Payload.of(mediaType, body)));
        }
        long timeMs = DeviceTime.fromRfc3339OrMillis("Weir-Time", time);
        if (key.isEmpty()) {
            return body -> List.of(Message.timed(device, "", timeMs, Payload.of(mediaType, body)));
        }
        return body ->
                List.of(Message.keyed(device, key, Payload.of(mediaType, body)).withDeviceTime(timeMs));
    }

    /** Returns an empty key if the header is absent. */
    private static String keyOf(Request request) {
        String header = request.text(KEY);
        if (header == null) {
            return "";
        }
        String key = QuotedString.unquote(header);
        if (Text.checkedLength("Idempotency-Key", key, Message.MAX_ID_BYTES) == 0) {
            throw Problem.badRequest("Idempotency-Key is empty");
        }
        return key;
    }
}
