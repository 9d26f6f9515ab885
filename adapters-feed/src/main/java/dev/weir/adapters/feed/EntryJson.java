package dev.weir.adapters.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Entries as CloudEvents in JSON. */
final class EntryJson {
    static final String BATCH_TYPE = "application/cloudevents-batch+json";

    private static final int ENVELOPE_BYTES = 384;
    private static final SerializableString SPEC_VERSION = new SerializedString("specversion");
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
    private final long epoch;
    private final String source;

    private EntryJson(JsonGenerator out, Feed feed) {
        this.out = out;
        this.epoch = feed.epoch();
        this.source = "/feeds/" + feed.name();
    }

    /** Returns a JSON array. */
    static byte[] batch(Feed feed, List<Entry> entries) {
        int size = 2;
        for (Entry entry : entries) {
            size += ENVELOPE_BYTES + entry.content().size();
        }
        var bytes = new ByteArrayOutputStream(size);
        try (JsonGenerator out = Json.PAYLOADS.createGenerator(bytes)) {
            var json = new EntryJson(out, feed);
            out.writeStartArray();
            for (Entry entry : entries) {
                json.write(entry);
            }
            out.writeEndArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private void write(Entry entry) throws IOException {
        out.writeStartObject();
        field(SPEC_VERSION, "1.0");
        field(ID, new Cursor(epoch, entry.position()).text());
        field(SOURCE, source);
        field(TYPE, entry.content().type());
        field(SUBJECT, entry.content().subject());
        field(TIME, Times.text(entry.appendedAtMs()));
        if (entry.content() instanceof Content.OfReading reading) {
            reading(reading);
        }
        out.writeEndObject();
    }

    private void reading(Content.OfReading reading) throws IOException {
        Message message = reading.message();
        if (message.deviceTimeMs().isPresent()) {
            long timeMs = message.deviceTimeMs().getAsLong();
            if (Times.isWritable(timeMs)) {
                field(DEVICE_TIME, Times.text(timeMs));
            } else {
                // A string, since a CloudEvents integer has only 32 bits.
                out.writeStringField("devicetimems", Long.toString(timeMs));
            }
        }
        field(RECEIVED_TIME, Times.text(reading.receivedAtMs()));
        field(MESSAGE_ID, message.messageId().isEmpty() ? null : message.messageId());
        attributes(message.attributes());
        payload(message.payload());
    }

    private void attributes(Attributes attributes) throws IOException {
        if (!attributes.isEmpty()) {
            for (Map.Entry<String, String> attribute : attributes.values().entrySet()) {
                out.writeStringField(attribute.getKey(), attribute.getValue());
            }
        }
    }

    private void payload(Payload payload) throws IOException {
        field(CONTENT_TYPE, payload.mediaType());
        String json = payload.isLabelledJson() ? Json.embeddable(payload.bytes()) : null;
        if (json == null) {
            out.writeBinaryField("data_base64", payload.bytes());
        } else {
            out.writeFieldName(DATA);
            out.writeRawValue(json);
        }
    }

    private void field(SerializableString name, @Nullable String value) throws IOException {
        if (value != null) {
            out.writeFieldName(name);
            out.writeString(value);
        }
    }
}
