package dev.weir.adapters.tcp.nativeprotocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Problem;
import java.time.Duration;

final class NativeEncoder implements Encoder {
    private static final long MAX_U32 = 0xFFFF_FFFFL;

    private final int window;

    NativeEncoder(int window) {
        this.window = window;
    }

    @Override
    public byte[] welcome(long serverTimeMs) {
        return Envelope.seal(Envelope.open(Envelope.WELCOME, Long.BYTES + Short.BYTES)
                .putLong(serverTimeMs)
                .putShort((short) window));
    }

    @Override
    public byte[] loginBusy(Duration retryAfter) {
        return busy(0, retryAfter);
    }

    @Override
    public byte[] acknowledge(long tag, Duration pause) {
        return answer(Envelope.ACK, tag, pause);
    }

    @Override
    public byte[] busy(long tag, Duration retryAfter) {
        return answer(Envelope.BUSY, tag, retryAfter);
    }

    @Override
    public byte[] alive() {
        return Envelope.seal(Envelope.open(Envelope.PONG, 0));
    }

    @Override
    public byte[] error(Problem problem, String text, boolean loggedIn) {
        int code = switch (problem) {
            case CORRUPT -> 1;
            case MALFORMED -> 2;
            case TOO_LARGE -> 3;
            case NOT_ALLOWED -> 4;
            case VERSION -> 5;
        };
        byte[] words = text.getBytes(UTF_8);
        return Envelope.seal(
                Envelope.open(Envelope.ERROR, 1 + words.length).put((byte) code).put(words));
    }

    private static byte[] answer(byte type, long frameNumber, Duration wait) {
        return Envelope.seal(
                Envelope.open(type, 2 * Integer.BYTES).putInt((int) frameNumber).putInt((int)
                        Math.min(wait.toMillis(), MAX_U32)));
    }
}
