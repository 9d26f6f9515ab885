package dev.weir.domain.reading;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.staging.Watermark;
import java.util.Map;

/**
 * The port that removes a device's data, or a period of it, in short steps. It shares its store with deduplication.
 *
 * <p><b>Atomicity.</b> Each call is one transaction, which also adjusts the totals. Each
 * settlement that commits after a marker leaves out what the marker covers.
 *
 * <p><b>Durability.</b> Markers and their progress survive a crash, and the sweep resumes from there.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block.
 *
 * <p><b>Failures.</b> After a {@link StorageException} the step may or may not have happened. Each step is idempotent.
 * A write whose {@link Fence} no longer holds is refused.
 */
public interface Erasures {

    /**
     * Writes the marker, {@linkplain Erasure#replacing replacing} an earlier one for the device, and its tombstone in the
     * latest feed.
     */
    void begin(DeviceId device, Watermark staged, long registryRevision, long nowMs);

    /**
     * Adds the period, with both of its ends, to the device's marker, or to a {@linkplain Erasure#keepingDevice new one}.
     * In the same transaction the device's entry in the latest feed becomes the newest of the readings that stay, or a
     * tombstone if the entry is in the period and none stays. No publication brings an erased reading back.
     */
    void beginPeriod(DeviceId device, long firstMs, long lastMs, Watermark staged, long nowMs);

    /** Returns the markers by device. */
    Map<DeviceId, Erasure> pending();

    /**
     * Deletes some of the readings and quarantined messages that the marker covers, with their deduplication keys.
     * The step that finds no more marks the erasure as swept.
     */
    void sweep(DeviceId device, Fence fence);

    /** Removes the marker, unless it has been replaced or is not swept. */
    void end(Erasure erasure, Fence fence);
}
