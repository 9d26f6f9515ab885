package com.acme.plugins;

import dev.weir.adapters.tcp.codec.BadFrameException;
import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Framer;
import dev.weir.adapters.tcp.codec.Problem;
import dev.weir.adapters.tcp.codec.Request;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Sender;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.zip.CRC32;

/**
 * The protocol of our river gauges, big-endian: serial number u32, time i64 ms, level i32 mm, and the CRC-32 of those.
 * The answer is one letter: A for safe, B for busy, E for an error.
 */
public final class GaugeCodec implements Codec, Encoder {
    private static final int BODY_BYTES = 16;

    @Override
    public String name() {
        return "gauge";
    }

    @Override
    public Framer newFramer() {
        return bytes -> BODY_BYTES + Integer.BYTES;
    }

    @Override
    public Decoder newDecoder() {
        return GaugeCodec::decode;
    }

    private static Request decode(ByteBuffer frame) throws BadFrameException {
        var body = new byte[BODY_BYTES];
        frame.get(0, body);
        var crc = new CRC32();
        crc.update(body);
        if ((int) crc.getValue() != frame.getInt(BODY_BYTES)) {
            throw new BadFrameException(Problem.CORRUPT, "the checksum is wrong");
        }
        DeviceId gauge = DeviceId.of("gauge-" + Integer.toUnsignedString(frame.getInt(0)));
        Message message = Message.timed(gauge, "", frame.getLong(4), Payload.of(Payload.UNLABELLED, body))
                .decodedAs(Payload.json("{\"mm\":" + frame.getInt(12) + "}"));
        return new Request.Data(Sender.of(gauge, ""), 0, List.of(message));
    }

    @Override
    public Encoder encoder() {
        return this;
    }

    @Override
    public byte[] welcome(long serverTimeMs) {
        return new byte[0]; // This protocol has no login.
    }

    @Override
    public byte[] acknowledge(long tag, Duration pause) {
        return new byte[] {'A'};
    }

    @Override
    public byte[] busy(long tag, Duration retryAfter) {
        return new byte[] {'B'};
    }

    @Override
    public byte[] error(Problem problem, String text, boolean loggedIn) {
        return new byte[] {'E'};
    }
}
