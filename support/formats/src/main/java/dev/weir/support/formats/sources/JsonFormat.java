package dev.weir.support.formats.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.domain.internal.Sha256;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import dev.weir.domain.source.SourceFormat;
import dev.weir.support.formats.TimeFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Any JSON, with pointers to its records, and to the device, time and id in each. */
final class JsonFormat implements SourceFormat {
    private final JsonPointer records;
    private final @Nullable JsonPointer device;
    private final @Nullable JsonPointer id;
    private final @Nullable JsonPointer time;
    private final TimeFormat times;

    JsonFormat(FormatSettings settings) {
        records = Objects.requireNonNullElse(settings.pointer("records"), JsonPointer.empty());
        device = settings.pointer("device");
        id = settings.pointer("id");
        time = settings.pointer("time");
        times = time == null ? new TimeFormat(null, null, "") : settings.timeFormat();
    }

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        // Two topics of one device may carry the same bytes at the same time, and mean different things.
        byte[] topic =
                Sha256.of(Objects.requireNonNullElse(delivery.topic(), "").getBytes(UTF_8));
        Payload body = delivery.body();
        boolean needsNothing = records.matches() && device == null && id == null && time == null;
        JsonValue found = needsNothing
                ? parseIfJson(body)
                : JsonValue.parse(body.sharedBytes()).at(records);
        if (needsNothing && !found.isArray()) {
            boolean relabel = found.isObject() && !body.isLabelledJson();
            return List.of(identified(Mapped.Reading.of(null, "", null, relabel ? found.payload() : body), topic));
        } else if (!found.isPresent()) {
            throw new IllegalArgumentException(records.matches() ? "the body is null" : "the body has no " + records);
        } else if (!found.isArray()) {
            return List.of(map(found, delivery, topic));
        } else if (found.parts().isEmpty()) {
            return Records.ignored("the array of records is empty");
        }
        return found.parts().values().stream()
                .map(record -> map(record, delivery.withBody(Payload.json(under(records, "[" + record + "]"))), topic))
                .toList();
    }

    private static JsonValue parseIfJson(Payload body) {
        try {
            return JsonValue.parse(body.sharedBytes());
        } catch (IllegalArgumentException notJson) {
            return JsonValue.ABSENT;
        }
    }

    private Mapped map(JsonValue record, Delivery part, byte[] topic) {
        return Records.map(part, () -> device == null ? null : record.text(device), named -> {
            DeviceTime at = time == null ? null : times.read(time.toString(), record.text(time));
            return identified(Mapped.Reading.of(named, id == null ? "" : record.text(id), at, record.payload()), topic);
        });
    }

    private static Mapped.Reading identified(Mapped.Reading reading, byte[] topic) {
        return reading.identifiedBy(
                Payload.of("", Sha256.of(topic, reading.payload().sharedBytes())));
    }

    /** Returns a document that has the value at the pointer, and nothing else. */
    private static String under(JsonPointer pointer, String value) {
        return pointer.matches()
                ? value
                : JsonValue.object(Map.of(pointer.getMatchingProperty(), under(pointer.tail(), value)));
    }
}
