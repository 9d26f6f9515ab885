package dev.weir.domain.erasure;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import java.util.List;

/**
 * The port that removes a device's data in short steps. It shares its store with deduplication.
 *
 * <p><b>Atomicity.</b> Each call is one transaction, which also adjusts the totals. Beginning and ending an erasure
 * supersede the checkpoint, so no settlement prepared without the marker can be stored after it.
 *
 * <p><b>Durability.</b> Markers and their progress survive a crash, and the sweep goes on from there.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block.
 *
 * <p><b>Failures.</b> After a {@link StorageException} the step may or may not have happened. Repeating is safe.
 */
public interface Erasures {

    /** Writes the marker, which replaces an earlier one for the device, and its tombstone in the latest feed. */
    void begin(DeviceId device, long requestedAtMs);

    /** Returns the markers, oldest first. */
    List<Erasure> pending();

    /**
     * Deletes some of the readings that the device had at {@link #begin}, with what remembers their identities, and of
     * the quarantined messages that the marker covers. The step that finds no more marks the erasure as swept.
     */
    void sweep(DeviceId device);

    /** Removes the marker, unless it has been replaced or is not swept. */
    void end(Erasure erasure);
}
