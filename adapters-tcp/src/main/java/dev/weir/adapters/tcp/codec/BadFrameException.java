package dev.weir.adapters.tcp.codec;

import static java.util.Objects.requireNonNull;

/** A frame cannot be taken. The server answers the frames before it, sends the error and closes. */
public final class BadFrameException extends Exception {
    private final Problem problem;
    private final String text;

    /** The text names the cause. It goes to the device and the log, so it must hold no secret. */
    public BadFrameException(Problem problem, String text) {
        super(text, null, false, false);
        this.problem = requireNonNull(problem, "problem");
        this.text = requireNonNull(text, "text");
    }

    public Problem problem() {
        return problem;
    }

    public String text() {
        return text;
    }
}
