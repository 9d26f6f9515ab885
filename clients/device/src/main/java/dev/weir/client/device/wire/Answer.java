package dev.weir.client.device.wire;

/** A frame from the server. */
public sealed interface Answer {
    /** The device may send, with at most {@code window} DATA frames unanswered. */
    record Welcome(long serverTimeMs, int window) implements Answer {}

    /** Each record of the frame is safe. The device should send nothing for {@code pauseMs}. */
    record Ack(int frameNumber, long pauseMs) implements Answer {}

    /** Nothing of the frame was taken. Frame number 0 answers HELLO. */
    record Busy(int frameNumber, long retryAfterMs) implements Answer {}

    /** An ERROR frame, after which the server closes. Control characters in the text have become spaces. */
    record Refusal(Code code, String text) implements Answer {}

    /** The answer to a PING. */
    record Pong() implements Answer {}

    /** Why the server refused. */
    enum Code {
        CORRUPT,
        MALFORMED,
        TOO_LARGE,
        NOT_ALLOWED,
        VERSION,
        /** A code newer than this client. */
        UNKNOWN
    }
}
