package dev.weir.adapters.tcp.codec;

import java.time.Duration;

/** Writes the answers. It must be thread-safe. An empty array sends nothing, and the server changes no array. */
public interface Encoder {
    /** Accepts a login. */
    byte[] welcome(long serverTimeMs);

    /** Puts a login off. If the protocol has no way to say so, return nothing: the server then closes. */
    default byte[] loginBusy(Duration retryAfter) {
        return new byte[0];
    }

    /**
     * Says that each message of a frame is safe.
     *
     * @param pause how long the device should wait before it sends more; zero to carry on
     */
    byte[] acknowledge(long tag, Duration pause);

    /** Says that the device must keep the messages of a frame, and send them again after the wait. */
    byte[] busy(long tag, Duration retryAfter);

    /** Answers a {@link Request.KeepAlive}. */
    default byte[] alive() {
        return new byte[0];
    }

    /**
     * Says why the server is about to close. It stands in place of the answer to the frame that caused it.
     *
     * @param loggedIn whether a login or data has been accepted on this connection
     */
    byte[] error(Problem problem, String text, boolean loggedIn);
}
