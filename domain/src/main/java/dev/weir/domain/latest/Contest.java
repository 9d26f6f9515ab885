package dev.weir.domain.latest;

import dev.weir.domain.device.DeviceId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run of one device's readings, folded so that applying it once ends where applying each in turn would.
 *
 * @param best the one that is left when each meets the next
 * @param overrules whether one had no trusted time, and so would have replaced whatever came before the run
 */
public record Contest(DeviceId device, Rank best, Rank last, boolean overrules) {
    /** Returns a run of one. */
    public static Contest of(DeviceId device, Rank reading) {
        return new Contest(device, reading, reading, !reading.isTrusted());
    }

    /** Returns this run and the one that follows it as one. */
    public Contest followedBy(Contest next) {
        Rank winner = next.overrules || next.best.replaces(best) ? next.best : best;
        return new Contest(device, winner, next.last, overrules || next.overrules);
    }

    /**
     * Returns the reading that replaces the one held, if any. A run that has been applied before changes nothing.
     *
     * @param held null if the device has no entry
     */
    public Optional<Rank> against(@Nullable Rank held) {
        if (held == null || best.replaces(held) || (overrules && best.position() > held.position())) {
            return Optional.of(best);
        }
        // If an erasure came in the midst of the run and took its best, what the device sent since must still show.
        return last.replaces(held) ? Optional.of(last) : Optional.empty();
    }
}
