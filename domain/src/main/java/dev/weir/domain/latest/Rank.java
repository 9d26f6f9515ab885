package dev.weir.domain.latest;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * A reading's claim to be its device's latest.
 *
 * @param position in the readings feed
 * @param timeMs the device time, or {@link #UNTRUSTED}
 */
public record Rank(long position, long timeMs) {
    /** Stands for a device time that is missing, or too far ahead to be true. No trusted time is this great. */
    public static final long UNTRUSTED = Long.MAX_VALUE;

    private static final long MAX_AHEAD_MS = Duration.ofMinutes(5).toMillis();

    public static Rank of(long position, OptionalLong deviceTimeMs, long receivedAtMs) {
        long timeMs = deviceTimeMs.orElse(UNTRUSTED);
        return new Rank(position, timeMs > receivedAtMs + MAX_AHEAD_MS ? UNTRUSTED : timeMs);
    }

    /** Returns the rank of a tombstone: it stands against the readings up to the position, and yields to any other. */
    public static Rank ofErasure(long lastPosition) {
        return new Rank(lastPosition, UNTRUSTED);
    }

    /** The greater device time wins. On a tie, or where either time is not trusted, the later position does. */
    public boolean replaces(Rank held) {
        return position > held.position && (!isTrusted() || !held.isTrusted() || timeMs >= held.timeMs);
    }

    boolean isTrusted() {
        return timeMs != UNTRUSTED;
    }
}
