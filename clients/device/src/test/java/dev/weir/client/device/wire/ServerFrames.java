package dev.weir.client.device.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** A server's frames, written from the protocol's description and not from the code under test. */
public final class ServerFrames {
    private ServerFrames() {}

    public static byte[] of(Answer answer) {
        if (answer instanceof Answer.Welcome welcome) {
            return frame(
                    0x81,
                    ByteBuffer.allocate(10)
                            .putLong(welcome.serverTimeMs())
                            .putShort((short) welcome.window())
                            .array());
        }
        if (answer instanceof Answer.Ack ack) {
            return frame(
                    0x82,
                    ByteBuffer.allocate(8)
                            .putInt(ack.frameNumber())
                            .putInt((int) ack.pauseMs())
                            .array());
        }
        if (answer instanceof Answer.Busy busy) {
            return frame(
                    0x83,
                    ByteBuffer.allocate(8)
                            .putInt(busy.frameNumber())
                            .putInt((int) busy.retryAfterMs())
                            .array());
        }
        if (answer instanceof Answer.Refusal refusal) {
            return frame(0x84, ((char) (refusal.code().ordinal() + 1) + refusal.text()).getBytes(UTF_8));
        }
        return frame(0x85, new byte[0]);
    }

    public static byte[] frame(int type, byte[] body) {
        ByteBuffer frame = ByteBuffer.allocate(10 + body.length)
                .put((byte) 0x57)
                .put((byte) type)
                .putInt(body.length)
                .put(body);
        CRC32 crc = new CRC32();
        crc.update(frame.array(), 1, 5 + body.length);
        return frame.putInt((int) crc.getValue()).array();
    }
}
