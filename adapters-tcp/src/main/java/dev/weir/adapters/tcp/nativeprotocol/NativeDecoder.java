package dev.weir.adapters.tcp.nativeprotocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapters.tcp.codec.BadFrameException;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Problem;
import dev.weir.adapters.tcp.codec.Request;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Sender;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

final class NativeDecoder implements Decoder {
    private static final int VERSION = 1;
    private static final int DATA_HEADER_BYTES = 6;
    private static final int RECORD_HEADER_BYTES = 20;

    private @Nullable Sender sender;
    private String mediaType = "";

    @Override
    public Request decode(ByteBuffer frame) throws BadFrameException {
        if (!Envelope.isIntact(frame)) {
            throw new BadFrameException(Problem.CORRUPT, "the frame's CRC does not match");
        }
        byte type = frame.get(Envelope.TYPE_AT);
        ByteBuffer body = Envelope.body(frame);
        Request request = switch (type) {
            case Envelope.DATA -> data(body);
            case Envelope.HELLO -> hello(body);
            case Envelope.PING -> new Request.KeepAlive();
            default -> throw malformed("a device may not send frames of type 0x%02x".formatted(type));
        };
        if (body.hasRemaining()) {
            throw malformed("the frame has " + body.remaining() + " bytes after its last field");
        }
        return request;
    }

    @Override
    public OptionalLong peekTag(ByteBuffer frame) {
        boolean isData = frame.get(Envelope.TYPE_AT) == Envelope.DATA
                && frame.limit() >= Envelope.BYTES + DATA_HEADER_BYTES
                && Envelope.isIntact(frame);
        return isData
                ? OptionalLong.of(Integer.toUnsignedLong(frame.getInt(Envelope.HEADER_BYTES)))
                : OptionalLong.empty();
    }

    private Request hello(ByteBuffer body) throws BadFrameException {
        need(body, 1, "the version");
        int version = Byte.toUnsignedInt(body.get());
        if (version != VERSION) {
            throw new BadFrameException(Problem.VERSION, "this server speaks version " + VERSION + ", not " + version);
        }
        String id = text(body, "the device id");
        String secret = text(body, "the secret");
        mediaType = text(body, "the media type");
        sender = Sender.of(DeviceId.of(id), secret);
        return new Request.Login(sender);
    }

    private Request data(ByteBuffer body) throws BadFrameException {
        Sender from = sender;
        if (from == null) {
            throw malformed("HELLO must come before DATA");
        }
        need(body, DATA_HEADER_BYTES, "the frame number and count");
        long number = Integer.toUnsignedLong(body.getInt());
        int count = Short.toUnsignedInt(body.getShort());
        // Lengths are checked before anything is allocated for them.
        need(body, (long) count * RECORD_HEADER_BYTES, "the records that it counts");
        var messages = new ArrayList<Message>(count);
        for (int i = 0; i < count; i++) {
            messages.add(message(from.device(), body));
        }
        return new Request.Data(from, number, messages);
    }

    private Message message(DeviceId device, ByteBuffer body) throws BadFrameException {
        need(body, RECORD_HEADER_BYTES, "a record's header");
        String sequence = Long.toUnsignedString(body.getLong());
        long timeMs = body.getLong();
        long length = Integer.toUnsignedLong(body.getInt());
        need(body, length, "a record's payload");
        byte[] bytes = new byte[(int) length];
        body.get(bytes);
        Payload payload = Payload.sharing(mediaType, bytes);
        return timeMs == 0
                ? Message.keyed(device, sequence, payload)
                : Message.timed(device, sequence, timeMs, payload);
    }

    private static String text(ByteBuffer body, String what) throws BadFrameException {
        need(body, 1, what);
        int length = Byte.toUnsignedInt(body.get());
        need(body, length, what);
        byte[] bytes = new byte[length];
        body.get(bytes);
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw malformed(what + " is not UTF-8");
        }
    }

    private static void need(ByteBuffer body, long bytes, String what) throws BadFrameException {
        if (body.remaining() < bytes) {
            throw malformed("the frame is too short for " + what);
        }
    }

    private static BadFrameException malformed(String text) {
        return new BadFrameException(Problem.MALFORMED, text);
    }
}
