package dev.weir.client.simulator;

import dev.weir.client.device.wire.Frames;

/** Where the device time of a simulated reading comes from. */
@FunctionalInterface
interface DeviceClock {
    DeviceClock WALL = (sequence, wallTimeMs) -> wallTimeMs;
    DeviceClock NONE = (sequence, wallTimeMs) -> Frames.NO_CLOCK;

    static DeviceClock stepping(long startMs, long stepMs) {
        return (sequence, wallTimeMs) -> startMs + sequence * stepMs;
    }

    long timeMs(int sequence, long wallTimeMs);
}
