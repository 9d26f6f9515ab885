package dev.weir.domain.lease;

/**
 * A node's turn at a duty. The times only decide when another node may take over; the token is what fences the old one
 * off. So clocks that disagree can cost time, and never data.
 *
 * @param token rises with each change of holder
 * @param termMs how long the lease lasts from its renewal
 */
public record Lease(Duty duty, long token, long renewedAtMs, long termMs) {

    /** Returns the lease as it is in a new store. */
    public static Lease neverHeld(Duty duty) {
        return new Lease(duty, 0, 0, 0);
    }

    /** A renewal far in the future counts as lapsed too, or a dead holder's wrong clock would block the duty. */
    public boolean hasLapsed(long nowMs) {
        return Math.abs(nowMs - renewedAtMs) >= termMs;
    }

    public Lease takenOver(long nowMs, long newTermMs) {
        return new Lease(duty, token + 1, nowMs, newTermMs);
    }

    public Lease renewed(long nowMs) {
        return new Lease(duty, token, nowMs, termMs);
    }

    public Lease givenUp() {
        return new Lease(duty, token, renewedAtMs, 0);
    }
}
