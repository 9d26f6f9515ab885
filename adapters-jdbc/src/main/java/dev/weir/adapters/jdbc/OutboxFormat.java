package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.DamagedStoreException;
import dev.weir.domain.feed.Event;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Payload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The events of one outbox row, as bytes. They pass through the host's connection, and as bytes no character set or SQL
 * mode of its session can change them. Stored data depends on this format.
 */
final class OutboxFormat {

    private static final int VERSION = 1;

    private OutboxFormat() {}

    static byte[] encode(List<Event> events) {
        var bytes = new ByteArrayOutputStream(256);
        try (var out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            for (Event event : events) {
                write(event, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static List<Event> decode(byte[] bytes) {
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            int version = in.readByte();
            if (version != VERSION) {
                throw new IOException("its format is " + version);
            }
            var events = new ArrayList<Event>();
            while (in.available() > 0) {
                events.add(read(in));
            }
            return events;
        } catch (IOException e) {
            throw new DamagedStoreException("a row of the outbox cannot be read: " + e, e);
        }
    }

    private static void write(Event event, DataOutputStream out) throws IOException {
        out.writeUTF(event.source());
        out.writeUTF(event.id());
        out.writeUTF(event.type());
        out.writeUTF(Objects.requireNonNullElse(event.subject(), ""));
        out.writeBoolean(event.isTombstone());
        Payload data = event.data();
        out.writeBoolean(data != null);
        if (data != null) {
            out.writeUTF(data.mediaType());
            out.writeInt(data.size());
            out.write(data.sharedBytes());
        }
        out.writeByte(event.attributes().count());
        for (Map.Entry<String, String> attribute : event.attributes().values().entrySet()) {
            out.writeUTF(attribute.getKey());
            out.writeUTF(attribute.getValue());
        }
    }

    private static Event read(DataInputStream in) throws IOException {
        String source = in.readUTF();
        String id = in.readUTF();
        String type = in.readUTF();
        String subject = in.readUTF();
        boolean tombstone = in.readBoolean();
        Payload data = in.readBoolean() ? Payload.sharing(in.readUTF(), in.readNBytes(in.readInt())) : null;
        var values = new HashMap<String, String>();
        for (int left = in.readByte(); left > 0; left--) {
            values.put(in.readUTF(), in.readUTF());
        }
        Attributes attributes = values.isEmpty() ? Attributes.NONE : new Attributes(values);
        return new Event(source, id, type, subject.isEmpty() ? null : subject, tombstone, data, attributes);
    }
}
