package dev.weir.adapters.zmq;

/** The bits of a frame's header. */
final class Zmtp {
    static final int MORE = 1;
    static final int LONG = 2;
    static final int COMMAND = 4;
    static final int SHORT_HEADER_BYTES = 2;
    static final int LONG_HEADER_BYTES = 9;
    static final int MAX_SHORT_LENGTH = 255;

    private Zmtp() {}

    static int headerBytes(int length) {
        return length > MAX_SHORT_LENGTH ? LONG_HEADER_BYTES : SHORT_HEADER_BYTES;
    }

    /** Writes a header, and returns where its frame's content goes. */
    static int putHeader(byte[] into, int at, int flags, int length) {
        int end = at + headerBytes(length);
        into[at] = (byte) (length > MAX_SHORT_LENGTH ? flags | LONG : flags);
        putNumber(into, at + 1, end, length);
        return end;
    }

    static void putNumber(byte[] into, int from, int to, long value) {
        for (int at = from; at < to; at++) {
            into[at] = (byte) (value >>> (Byte.SIZE * (to - 1 - at)));
        }
    }

    static long number(byte[] bytes, int from, int to) {
        long value = 0;
        for (int at = from; at < to; at++) {
            value = (value << Byte.SIZE) | (bytes[at] & 0xFF);
        }
        return value;
    }
}
