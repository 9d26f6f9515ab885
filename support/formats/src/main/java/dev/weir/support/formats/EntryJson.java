package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.weir.domain.device.Device;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes feed entries as CloudEvents in JSON. Whatever was stored, common parsers and the CloudEvents SDKs can read the
 * result, and nothing is left out: data that they would refuse becomes {@code data_base64}, and such an attribute gets the prefix
 * {@code origin}.
 */
public final class EntryJson {
    public static final String BATCH_TYPE = "application/cloudevents-batch+json";
    private static final String JSON = "application/json";

    private static final SerializableString SPEC_VERSION = new SerializedString("specversion");
    private static final SerializableString VERSION = new SerializedString("1.0");
    private static final SerializableString ID = new SerializedString("id");
    private static final SerializableString SOURCE = new SerializedString("source");
    private static final SerializableString TYPE = new SerializedString("type");
    private static final SerializableString SUBJECT = new SerializedString("subject");
    private static final SerializableString TIME = new SerializedString("time");
    private static final SerializableString DEVICE_TIME = new SerializedString("devicetime");
    private static final SerializableString RECEIVED_TIME = new SerializedString("receivedtime");
    private static final SerializableString MESSAGE_ID = new SerializedString("messageid");
    private static final SerializableString CONTENT_TYPE = new SerializedString("datacontenttype");
    private static final SerializableString DATA = new SerializedString("data");

    private final JsonGenerator out;
    private final Feed feed;
    private final SerializableString source;

    private EntryJson(JsonGenerator out, Feed feed) {
        this.out = out;
        this.feed = feed;
        this.source = new SerializedString("/feeds/" + feed.name());
    }

    /** Returns one JSON object for each entry. */
    public static List<byte[]> encode(Feed feed, List<Entry> entries) {
        var encoded = new ArrayList<byte[]>(entries.size());
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = Json.BODIES.createGenerator(bytes).setRootValueSeparator(null)) {
            var json = new EntryJson(out, feed);
            for (Entry entry : entries) {
                json.write(entry);
                out.flush();
                encoded.add(bytes.toByteArray());
                bytes.reset();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return encoded;
    }

    public static int size(List<byte[]> encoded) {
        return encoded.stream().mapToInt(entry -> entry.length).sum();
    }

    /** Joins encoded entries into a JSON array. */
    public static byte[] array(List<byte[]> encoded) {
        var array = ByteBuffer.allocate(size(encoded) + Math.max(1, encoded.size()) + 1);
        array.put((byte) '[');
        for (byte[] entry : encoded) {
            if (array.position() > 1) {
                array.put((byte) ',');
            }
            array.put(entry);
        }
        return array.put((byte) ']').array();
    }

    private void write(Entry entry) throws IOException {
        out.writeStartObject();
        constant(SPEC_VERSION, VERSION);
        plain(ID, feed.cursorOf(entry).text());
        constant(SOURCE, source);
        field(TYPE, entry.content().type());
        field(SUBJECT, entry.content().subject());
        plain(TIME, Times.text(entry.appendedAtMs()));
        if (entry.content().isTombstone()) {
            out.writeStringField("method", "DELETE");
        }
        if (entry.content() instanceof Content.OfReading reading) {
            reading(reading);
        } else if (entry.content() instanceof Event event) {
            event(event);
        } else if (entry.content() instanceof Content.OfDevice registered) {
            device(registered.device());
        }
        out.writeEndObject();
    }

    private void reading(Content.OfReading reading) throws IOException {
        Message message = reading.message();
        DeviceTime time = message.deviceTime();
        if (time != null) {
            if (Times.isWritable(time.epochMs())) {
                plain(DEVICE_TIME, Times.text(time));
            } else {
                // A string, since a CloudEvents integer has only 32 bits.
                out.writeStringField("devicetimems", Long.toString(time.epochMs()));
            }
        }
        plain(RECEIVED_TIME, Times.text(reading.receivedAtMs()));
        field(MESSAGE_ID, message.messageId().isEmpty() ? null : message.messageId());
        attributesAndData(message.attributes().values(), message.payload());
    }

    private void event(Event event) throws IOException {
        out.writeStringField(Event.ORIGIN_ID, event.id());
        out.writeStringField(Event.ORIGIN_SOURCE, event.source());
        Payload data = event.data();
        if (data == null) {
            attributes(event.attributes().values());
        } else {
            attributesAndData(event.attributes().values(), data);
        }
    }

    private void device(Device device) throws IOException {
        field(CONTENT_TYPE, JSON);
        out.writeObjectFieldStart("data");
        out.writeStringField("id", device.id().value());
        out.writeStringField("name", device.name());
        out.writeBooleanField("enabled", device.enabled());
        out.writeBooleanField("hasSecret", device.secret() != null);
        out.writeNumberField("minIntervalMs", device.minIntervalMs());
        out.writeFieldName("attributes");
        // The core takes an embedder's word that these are JSON, and one wrong device must not spoil the page.
        String attributes = Json.embeddable(device.attributesJson().getBytes(UTF_8));
        if (attributes == null) {
            out.writeString(device.attributesJson());
        } else {
            out.writeRawValue(attributes);
        }
        out.writeStringField("registeredAt", Times.text(device.registeredAtMs()));
        out.writeEndObject();
    }

    private void attributes(Map<String, String> attributes) throws IOException {
        if (!attributes.isEmpty()) {
            for (Map.Entry<String, String> attribute :
                    SdkLimits.readable(attributes).entrySet()) {
                out.writeStringField(attribute.getKey(), attribute.getValue());
            }
        }
    }

    private void attributesAndData(Map<String, String> attributes, Payload payload) throws IOException {
        String json = Json.embeddable(payload);
        if (json == null || SdkLimits.isInfinite(json)) {
            attributes(attributes);
            field(CONTENT_TYPE, payload.mediaType());
            out.writeBinaryField("data_base64", payload.sharedBytes());
            return;
        }
        if (SdkLimits.isKnownJsonLabel(payload.mediaType())) {
            attributes(attributes);
            field(CONTENT_TYPE, payload.mediaType());
        } else {
            var withLabel = new HashMap<>(attributes);
            withLabel.put(CloudEvent.DATA_CONTENT_TYPE, payload.mediaType());
            attributes(withLabel);
            field(CONTENT_TYPE, JSON);
        }
        out.writeFieldName(DATA);
        out.writeRawValue(json);
    }

    private void constant(SerializableString name, SerializableString value) throws IOException {
        out.writeFieldName(name);
        out.writeString(value);
    }

    /** For text of Weir's own making, which needs no escaping: looking for some is a third of an entry's cost. */
    private void plain(SerializableString name, String value) throws IOException {
        out.writeFieldName(name);
        byte[] bytes = value.getBytes(UTF_8);
        out.writeRawUTF8String(bytes, 0, bytes.length);
    }

    private void field(SerializableString name, @Nullable String value) throws IOException {
        if (value != null) {
            out.writeFieldName(name);
            out.writeString(value);
        }
    }
}
