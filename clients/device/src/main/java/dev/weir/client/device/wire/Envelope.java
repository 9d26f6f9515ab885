package dev.weir.client.device.wire;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** What surrounds each body, in both directions: a marker, a type and a length before it, a checksum after. */
final class Envelope {
    static final byte MARKER = 0x57;
    static final int TYPE_AT = 1;
    static final int LENGTH_AT = 2;
    static final int HEAD_BYTES = 6;
    static final int CHECKSUM_BYTES = 4;

    private Envelope() {}

    /** Starts a frame at the buffer's position, and returns that position for {@link #seal}. */
    static int open(ByteBuffer out, int type) {
        int start = out.position();
        out.put(MARKER).put((byte) type).putInt(0);
        return start;
    }

    static void seal(ByteBuffer out, int start) {
        int bodyBytes = out.position() - start - HEAD_BYTES;
        out.putInt(start + LENGTH_AT, bodyBytes);
        out.putInt(checksum(out, start, bodyBytes));
    }

    static int checksum(ByteBuffer frame, int start, int bodyBytes) {
        CRC32 crc = new CRC32();
        crc.update(frame.slice(start + TYPE_AT, HEAD_BYTES - TYPE_AT + bodyBytes));
        return (int) crc.getValue();
    }
}
