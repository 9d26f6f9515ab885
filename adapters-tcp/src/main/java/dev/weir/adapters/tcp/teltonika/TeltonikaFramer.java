package dev.weir.adapters.tcp.teltonika;

import dev.weir.adapters.tcp.codec.BadFrameException;
import dev.weir.adapters.tcp.codec.Framer;
import dev.weir.adapters.tcp.codec.Problem;
import dev.weir.domain.device.DeviceId;
import java.nio.ByteBuffer;

/** The first frame is the login. Each later one is four zeros, a length, that many bytes and a CRC. */
final class TeltonikaFramer implements Framer {
    static final byte KEEP_ALIVE = (byte) 0xFF;
    static final int HEADER_BYTES = 8;
    static final int CRC_BYTES = 4;

    private boolean sawLogin;

    @Override
    public long length(ByteBuffer bytes) throws BadFrameException {
        if (bytes.get(0) == KEEP_ALIVE) {
            return 1;
        }
        return sawLogin ? dataLength(bytes) : loginLength(bytes);
    }

    @Override
    public int envelopeBytes() {
        return HEADER_BYTES + CRC_BYTES;
    }

    private long loginLength(ByteBuffer bytes) throws BadFrameException {
        if (bytes.limit() < Short.BYTES) {
            return UNKNOWN;
        }
        int length = Short.toUnsignedInt(bytes.getShort(0));
        if (length == 0 || length > DeviceId.MAX_BYTES) {
            throw new BadFrameException(Problem.MALFORMED, "an IMEI cannot have " + length + " bytes");
        }
        sawLogin = true;
        return Short.BYTES + (long) length;
    }

    private static long dataLength(ByteBuffer bytes) throws BadFrameException {
        if (bytes.limit() < HEADER_BYTES) {
            return UNKNOWN;
        }
        if (bytes.getInt(0) != 0) {
            throw new BadFrameException(Problem.CORRUPT, "a frame starts with four zero bytes");
        }
        return HEADER_BYTES + Integer.toUnsignedLong(bytes.getInt(Integer.BYTES)) + CRC_BYTES;
    }
}
