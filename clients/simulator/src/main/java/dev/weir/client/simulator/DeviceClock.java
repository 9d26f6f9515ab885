package dev.weir.client.simulator;

import dev.weir.client.device.wire.Frames;

/** Where the device time of a simulated reading comes from. */
@FunctionalInterface
interface DeviceClock {
    DeviceClock WALL = (device, sequence, wallTimeMs) -> wallTimeMs;
    DeviceClock NONE = (device, sequence, wallTimeMs) -> Frames.NO_CLOCK;
    /** The fractions of its multiples lie evenly between 0 and 1, and far from their neighbours. */
    double GOLDEN_RATIO = 1.618033988749895;

    static DeviceClock stepping(long startMs, long stepMs, long scatterMs) {
        return (device, sequence, wallTimeMs) ->
                startMs + (long) (fraction(device * GOLDEN_RATIO) * scatterMs) + sequence * stepMs;
    }

    private static double fraction(double value) {
        return value - Math.floor(value);
    }

    long timeMs(int device, int sequence, long wallTimeMs);
}
