package dev.weir.domain.message;

import dev.weir.domain.device.DeviceId;

/**
 * A message, with what was known when it was received.
 *
 * @param proven whether the sender showed the device's secret, or the host vouched for it
 */
public record Arrival(Message message, long receivedAtMs, boolean proven) {

    public DeviceId device() {
        return message.device();
    }

    /** Returns this arrival as it is stored when an operator releases it from quarantine. */
    public Arrival withoutDefect() {
        return new Arrival(message.withDefect(null), receivedAtMs, proven);
    }

    /** Returns the time that orders a device's history: its own clock if it has one, else the time of receipt. */
    public long readingTimeMs() {
        return message.deviceTimeMs().orElse(receivedAtMs);
    }
}
