package dev.weir.application;

import dev.weir.domain.time.TimeSource;
import java.util.concurrent.atomic.AtomicLong;

/** Wall time in which "after the erasure" has one meaning, even within a millisecond. */
final class Timestamps {

    private final TimeSource time;
    private final AtomicLong floorMs = new AtomicLong(Long.MIN_VALUE);

    Timestamps(TimeSource time) {
        this.time = time;
    }

    long nowMs() {
        return Math.max(time.wallMs(), floorMs.get());
    }

    /** Returns the time now, and makes each later stamp greater. */
    long cutMs() {
        return floorMs.accumulateAndGet(time.wallMs(), (floor, wall) -> Math.max(floor, wall) + 1) - 1;
    }
}
