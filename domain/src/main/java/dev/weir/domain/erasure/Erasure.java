package dev.weir.domain.erasure;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;

/**
 * The marker that a device is being erased. It outlives the sweep, to catch messages that were still on their way.
 *
 * @param swept whether the device's readings and quarantined messages are gone
 */
public record Erasure(DeviceId device, long requestedAtMs, boolean swept) {

    /** Tells whether a message of this device is among those to erase. What it sends afterwards is new data. */
    public boolean covers(Arrival arrival) {
        return arrival.receivedAtMs() <= requestedAtMs;
    }
}
