package dev.weir.adapters.tcp.nativeprotocol;

import dev.weir.adapters.tcp.codec.BadFrameException;
import dev.weir.adapters.tcp.codec.Framer;
import dev.weir.adapters.tcp.codec.Problem;
import java.nio.ByteBuffer;

final class NativeFramer implements Framer {
    // More than the longest HELLO, and too little for a stranger to take memory from devices.
    private static final int MAX_BODY_BYTES_BEFORE_HELLO = 1024;

    private boolean sawHello;

    @Override
    public long length(ByteBuffer bytes) throws BadFrameException {
        if (bytes.get(0) != Envelope.MAGIC) {
            throw new BadFrameException(
                    Problem.CORRUPT, "a frame starts with 0x57, not 0x%02x".formatted(bytes.get(0)));
        }
        if (bytes.limit() < Envelope.HEADER_BYTES) {
            return UNKNOWN;
        }
        long bodyBytes = Integer.toUnsignedLong(bytes.getInt(Envelope.LENGTH_AT));
        if (!sawHello && bodyBytes > MAX_BODY_BYTES_BEFORE_HELLO) {
            throw new BadFrameException(
                    Problem.TOO_LARGE,
                    "the frame has " + bodyBytes + " bytes; until after HELLO the limit is "
                            + MAX_BODY_BYTES_BEFORE_HELLO);
        }
        sawHello |= bytes.get(Envelope.TYPE_AT) == Envelope.HELLO;
        return Envelope.BYTES + bodyBytes;
    }

    @Override
    public int envelopeBytes() {
        return Envelope.BYTES;
    }
}
