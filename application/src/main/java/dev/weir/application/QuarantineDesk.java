package dev.weir.application;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.quarantine.Quarantine;
import dev.weir.domain.tally.Tally;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deciding on quarantined messages. Calls block, and throw {@link StorageException} if storage fails. */
public final class QuarantineDesk {

    private final Quarantine quarantine;
    private final Timestamps timestamps;
    private final Runnable onStored;

    QuarantineDesk(Quarantine quarantine, Timestamps timestamps, Runnable onStored) {
        this.quarantine = quarantine;
        this.timestamps = timestamps;
        this.onStored = onStored;
    }

    /** Returns what waits and why, for 1 to 1,000 devices in id order. */
    public List<Quarantine.Group> list(@Nullable DeviceId after, int devices) {
        return quarantine.list(after, PageLimit.of(devices).items());
    }

    /** Returns 1 to 1,000 of a device's messages, oldest first. Only an empty list means that there are no more. */
    public List<Quarantine.Item> read(DeviceId device, long afterNumber, int limit) {
        return quarantine.read(device, afterNumber, PageLimit.of(limit));
    }

    /**
     * Stores what the device has in quarantine, whatever the reason was. It does not register or enable the device.
     *
     * @return how many were stored, and how many were duplicates
     * @throws IllegalArgumentException for {@link DeviceId#DAMAGED}, whose bytes are not messages
     */
    public Tally release(DeviceId device) {
        if (device.equals(DeviceId.DAMAGED)) {
            throw new IllegalArgumentException("damaged bytes cannot be released: read them, then drop them");
        }
        long nowMs = timestamps.nowMs();
        Tally total = Tally.ZERO;
        while (true) {
            Tally moved = quarantine.release(device, nowMs);
            if (moved.quarantined() == 0) {
                return total;
            }
            total = total.plus(moved);
            onStored.run();
        }
    }

    /** Deletes what the device has in quarantine, and returns how many messages that was. */
    public long drop(DeviceId device) {
        long nowMs = timestamps.nowMs();
        long total = 0;
        int dropped;
        while ((dropped = quarantine.drop(device, nowMs)) > 0) {
            total += dropped;
        }
        return total;
    }
}
