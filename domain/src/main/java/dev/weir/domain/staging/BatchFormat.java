package dev.weir.domain.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.Internal;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Origin;
import dev.weir.domain.message.Payload;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of staged messages. A batch is its records, joined. Each has a checksum of its own, so that damage
 * costs only the messages that it touches. A damaged length costs the rest of its batch too: a search for the next
 * record could mistake a payload for one.
 *
 * <pre>
 * record = length i32 | CRC-32C of the body i32 | body
 * body   = format u8 = 2 | kind u8 | flags u8 | received i64 | device time i64 | fingerprint 16 bytes
 *          | [nanoseconds i32] | [via] | device | message id | media type | defect
 *          | attribute count u8 | (name | value)... | payload
 * text   = length u16 | UTF-8
 * </pre>
 *
 * <p>The flags tell whether the fields in brackets are there. Format 1 has neither, and its device time was truncated
 * to milliseconds.
 */
@Internal
public final class BatchFormat {

    private static final byte FORMAT = 2;
    private static final byte FORMAT_WITH_CUT_TIME = 1;
    private static final int HEADER_BYTES = 8;
    private static final int FIXED_BODY_BYTES = 3 + 8 + 8 + Fingerprint.BYTES + 4 * 2 + 1;
    private static final int PROVEN = 1;
    private static final int HAS_CLOCK = 2;
    private static final int HAS_DEFECT = 4;
    private static final int HAS_NANOS = 8;
    private static final int HAS_VIA = 16;
    private static final int FROM_SOURCE = 32;
    private static final int NEEDS_HOOK = 64;
    // More than a batch of the native protocol's largest frame holds. The count itself may be what is damaged.
    private static final int MAX_PIECES = 70_000;

    private BatchFormat() {}

    /** Returns the messages as records, ready to be joined with others. */
    public static byte[] pack(List<Message> messages, long receivedAtMs, Origin origin) {
        int bytes = 0;
        for (Message message : messages) {
            bytes += packedBytes(message, origin.via());
        }
        ByteBuffer out = ByteBuffer.allocate(bytes);
        for (Message message : messages) {
            writeRecord(out, message, receivedAtMs, origin);
        }
        return out.array();
    }

    /** Returns the size of the message's record, without making it. */
    public static int packedBytes(Message message, @Nullable String via) {
        return HEADER_BYTES
                + FIXED_BODY_BYTES
                + (nanosOf(message) == 0 ? 0 : Integer.BYTES)
                + (via == null ? 0 : Short.BYTES + utf8Length(via))
                + utf8Length(message.device().value())
                + utf8Length(message.messageId())
                + utf8Length(message.payload().mediaType())
                + utf8Length(Objects.requireNonNullElse(message.defect(), ""))
                + 2 * Short.BYTES * message.attributes().count()
                + message.attributes().utf8Bytes()
                + message.payload().size();
    }

    private static int nanosOf(Message message) {
        DeviceTime time = message.deviceTime();
        return time == null ? 0 : time.nanos();
    }

    private static int utf8Length(String text) {
        int bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            bytes += unit < 0x80 ? 0 : unit < 0x800 || Character.isSurrogate(unit) ? 1 : 2;
        }
        return bytes;
    }

    public static byte[] join(List<byte[]> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        ByteBuffer joined =
                ByteBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(joined::put);
        return joined.array();
    }

    private static void writeRecord(ByteBuffer out, Message message, long receivedAtMs, Origin origin) {
        int nanos = nanosOf(message);
        String via = origin.via();
        int flags = (origin.proven() ? PROVEN : 0)
                | (origin.fromSource() ? FROM_SOURCE : 0)
                | (origin.needsHook() ? NEEDS_HOOK : 0)
                | (message.deviceTime() == null ? 0 : HAS_CLOCK)
                | (message.defect() == null ? 0 : HAS_DEFECT)
                | (nanos == 0 ? 0 : HAS_NANOS)
                | (via == null ? 0 : HAS_VIA);

        int header = out.position();
        int body = header + HEADER_BYTES;
        out.position(body).put(FORMAT).put(message.kind().code()).put((byte) flags);
        out.putLong(receivedAtMs).putLong(message.deviceTimeMs().orElse(0));
        out.putLong(message.fingerprint().high()).putLong(message.fingerprint().low());
        if (nanos != 0) {
            out.putInt(nanos);
        }
        if (via != null) {
            writeText(out, via);
        }
        writeText(out, message.device().value());
        writeText(out, message.messageId());
        writeText(out, message.payload().mediaType());
        writeText(out, Objects.requireNonNullElse(message.defect(), ""));
        out.put((byte) message.attributes().count());
        message.attributes().forEach((name, value) -> {
            writeText(out, name);
            writeText(out, value);
        });
        out.put(message.payload().sharedBytes());
        int bodyBytes = out.position() - body;
        int checksum = checksum(out.array(), out.arrayOffset() + body, bodyBytes);
        out.putInt(header, bodyBytes).putInt(header + Integer.BYTES, checksum);
    }

    private static void writeText(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.putShort((short) bytes.length).put(bytes);
    }

    /**
     * Returns the batch's messages. Bytes that do not verify come back as they are, from {@link DeviceId#DAMAGED}, cut
     * into as many pieces as messages are missing, so that the totals stay true. Never throws.
     */
    public static List<Arrival> unpack(StagedBatch batch) {
        byte[] packed = batch.packed();
        var arrivals = new ArrayList<Arrival>();
        var damaged = new ByteArrayOutputStream(0);
        var texts = new SharedTexts();
        int offset = 0;
        while (offset < packed.length) {
            int bodyBytes = packed.length - offset < HEADER_BYTES
                    ? -1
                    : ByteBuffer.wrap(packed).getInt(offset);
            boolean fits = bodyBytes >= FIXED_BODY_BYTES && bodyBytes <= packed.length - offset - HEADER_BYTES;
            int recordBytes = fits ? HEADER_BYTES + bodyBytes : packed.length - offset;
            Arrival arrival = fits ? verified(packed, offset, bodyBytes, texts) : null;
            if (arrival == null) {
                damaged.write(packed, offset, recordBytes);
            } else {
                arrivals.add(arrival);
            }
            offset += recordBytes;
        }
        long unread = Math.min((long) batch.messageCount() - arrivals.size(), MAX_PIECES);
        int missing = (int) Math.max(unread, damaged.size() == 0 ? 0 : 1);
        byte[] remains = damaged.toByteArray();
        for (int piece = 0; piece < missing; piece++) {
            arrivals.add(piece(batch, remains, piece, missing));
        }
        return arrivals;
    }

    private static @Nullable Arrival verified(byte[] packed, int offset, int bodyBytes, SharedTexts texts) {
        if (ByteBuffer.wrap(packed).getInt(offset + 4) != checksum(packed, offset + HEADER_BYTES, bodyBytes)) {
            return null;
        }
        try {
            return read(ByteBuffer.wrap(packed, offset + HEADER_BYTES, bodyBytes), texts);
        } catch (IllegalArgumentException | BufferUnderflowException unreadable) {
            return null;
        }
    }

    private static Arrival read(ByteBuffer body, SharedTexts texts) {
        byte format = body.get();
        if (format != FORMAT && format != FORMAT_WITH_CUT_TIME) {
            throw new IllegalArgumentException("unknown format");
        }
        IdentityKind kind = IdentityKind.ofCode(body.get());
        int flags = body.get();
        long receivedAtMs = body.getLong();
        long deviceTimeMs = body.getLong();
        var fingerprint = new Fingerprint(body.getLong(), body.getLong());
        int nanos = format == FORMAT_WITH_CUT_TIME ? DeviceTime.CUT : (flags & HAS_NANOS) == 0 ? 0 : body.getInt();
        String via = (flags & HAS_VIA) == 0 ? null : text(body);
        DeviceId device = texts.device(text(body));
        String messageId = text(body);
        String mediaType = texts.mediaType(text(body));
        String defect = text(body);
        Attributes attributes = readAttributes(body);
        byte[] payload = new byte[body.remaining()];
        body.get(payload);
        var message = new Message(
                device,
                kind,
                messageId,
                (flags & HAS_CLOCK) == 0 ? null : new DeviceTime(deviceTimeMs, nanos),
                fingerprint,
                Payload.sharing(mediaType, payload),
                attributes,
                (flags & HAS_DEFECT) == 0 ? null : defect);
        return new Arrival(
                message,
                receivedAtMs,
                texts.origin(
                        new Origin((flags & PROVEN) != 0, via, (flags & FROM_SOURCE) != 0, (flags & NEEDS_HOOK) != 0)));
    }

    private static Attributes readAttributes(ByteBuffer body) {
        int count = Byte.toUnsignedInt(body.get());
        if (count == 0) {
            return Attributes.NONE;
        }
        if (count == 1) {
            return new Attributes(Map.of(text(body), text(body)));
        }
        var values = new HashMap<String, String>();
        for (int i = 0; i < count; i++) {
            values.put(text(body), text(body));
        }
        return new Attributes(values);
    }

    private static String text(ByteBuffer body) {
        int length = Short.toUnsignedInt(body.getShort());
        int start = body.position();
        body.position(start + length);
        return length == 0 ? "" : new String(body.array(), body.arrayOffset() + start, length, UTF_8);
    }

    private static Arrival piece(StagedBatch batch, byte[] remains, int piece, int pieces) {
        int from = (int) ((long) remains.length * piece / pieces);
        int to = (int) ((long) remains.length * (piece + 1) / pieces);
        String batchId = HexFormat.of().formatHex(batch.id().toBytes());
        Payload bytes = Payload.sharing(Payload.UNLABELLED, Arrays.copyOfRange(remains, from, to));
        Message message = Message.keyed(DeviceId.DAMAGED, batchId + "/" + piece, bytes)
                .withDefect("staged batch %s failed its checksum; this is piece %d of %d of what could not be read"
                        .formatted(batchId, piece + 1, pieces));
        return new Arrival(message, batch.receivedAtMs(), false);
    }

    private static int checksum(byte[] bytes, int offset, int length) {
        var crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** Lets neighbouring records share the texts that they repeat, which would take more memory than small payloads. */
    private static final class SharedTexts {
        private DeviceId device = DeviceId.DAMAGED;
        private String mediaType = "";
        private Origin origin = new Origin(false, null, false);

        DeviceId device(String read) {
            device = read.equals(device.value()) ? device : DeviceId.of(read);
            return device;
        }

        String mediaType(String read) {
            mediaType = read.equals(mediaType) ? mediaType : read;
            return mediaType;
        }

        Origin origin(Origin read) {
            origin = read.equals(origin) ? origin : read;
            return origin;
        }
    }
}
