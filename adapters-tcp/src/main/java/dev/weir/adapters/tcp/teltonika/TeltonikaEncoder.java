package dev.weir.adapters.tcp.teltonika;

import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Problem;
import java.nio.ByteBuffer;
import java.time.Duration;

/** A tracker understands no hints: it forgets its records when it gets their count, and else sends them again. */
final class TeltonikaEncoder implements Encoder {
    @Override
    public byte[] welcome(long serverTimeMs) {
        return new byte[] {1};
    }

    @Override
    public byte[] acknowledge(long tag, Duration pause) {
        return count((int) tag);
    }

    @Override
    public byte[] busy(long tag, Duration retryAfter) {
        return count(0);
    }

    @Override
    public byte[] error(Problem problem, String text, boolean loggedIn) {
        return loggedIn ? count(0) : new byte[] {0};
    }

    private static byte[] count(int records) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(records).array();
    }
}
