package dev.weir.support.net;

import dev.weir.domain.internal.Ranges;
import java.time.Duration;

/**
 * The limits of one server.
 *
 * @param maxFrameBytes without the frame's envelope
 * @param maxBufferedBytes the size of the {@link BufferBudget}
 * @param loginTimeout from the connection's start to its login, a TLS handshake included
 * @param idleTimeout without a frame, while the connection is neither held nor owed an answer
 * @param frameTimeout from a frame's first byte to its last
 * @param maxHold the longest that one wait keeps a socket from being read
 * @param closeTimeout how long a closing server waits for its answers to be sent
 */
public record Limits(
        int maxConnections,
        int maxFrameBytes,
        long maxBufferedBytes,
        Duration loginTimeout,
        Duration idleTimeout,
        Duration frameTimeout,
        Duration maxHold,
        Duration closeTimeout) {

    public static final Limits DEFAULT = new Limits(
            20_000,
            4 << 20,
            8 << 20,
            Duration.ofSeconds(30),
            Duration.ofMinutes(10),
            Duration.ofSeconds(60),
            Duration.ofSeconds(10),
            Duration.ofSeconds(5));

    public Limits {
        Ranges.within("maxBufferedBytes", maxBufferedBytes, 2L * maxFrameBytes, Long.MAX_VALUE);
    }

    public Limits withSizes(int connections, int frameBytes) {
        return new Limits(
                connections,
                frameBytes,
                maxBufferedBytes,
                loginTimeout,
                idleTimeout,
                frameTimeout,
                maxHold,
                closeTimeout);
    }
}
