package dev.weir.adapters.tcp.nativeprotocol;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** What surrounds each body: {@code 0x57, type u8, length u32} before it, and a CRC-32 after it. */
final class Envelope {
    static final byte MAGIC = 0x57;
    static final int TYPE_AT = 1;
    static final int LENGTH_AT = 2;
    static final int HEADER_BYTES = 6;
    static final int CRC_BYTES = 4;
    static final int BYTES = HEADER_BYTES + CRC_BYTES;

    static final byte HELLO = 0x01;
    static final byte DATA = 0x02;
    static final byte PING = 0x03;
    static final byte WELCOME = (byte) 0x81;
    static final byte ACK = (byte) 0x82;
    static final byte BUSY = (byte) 0x83;
    static final byte ERROR = (byte) 0x84;
    static final byte PONG = (byte) 0x85;

    private Envelope() {}

    /** Returns a frame that is ready for its body. */
    static ByteBuffer open(byte type, int bodyBytes) {
        return ByteBuffer.allocate(BYTES + bodyBytes).put(MAGIC).put(type).putInt(bodyBytes);
    }

    @SuppressWarnings("ByteBufferBackingArray") // The frame comes from open.
    static byte[] seal(ByteBuffer frame) {
        return frame.putInt(crc(frame)).array();
    }

    static boolean isIntact(ByteBuffer frame) {
        return crc(frame) == frame.getInt(frame.limit() - CRC_BYTES);
    }

    static ByteBuffer body(ByteBuffer frame) {
        return frame.slice(HEADER_BYTES, frame.limit() - BYTES);
    }

    private static int crc(ByteBuffer frame) {
        var crc = new CRC32();
        crc.update(frame.slice(TYPE_AT, frame.limit() - TYPE_AT - CRC_BYTES));
        return (int) crc.getValue();
    }
}
