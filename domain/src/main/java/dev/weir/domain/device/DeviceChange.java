package dev.weir.domain.device;

import org.jspecify.annotations.Nullable;

/**
 * The latest change to one device.
 *
 * @param revision its place in the registry's order of changes, from 1
 * @param device the device after the change, or null if it was removed
 */
public record DeviceChange(
        long revision,
        long changedAtMs,
        DeviceId id,
        @Nullable Device device) {}
