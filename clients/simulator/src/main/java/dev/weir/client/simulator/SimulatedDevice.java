package dev.weir.client.simulator;

import java.util.ArrayDeque;

/** One device's outbox, as a few numbers. Batches in flight are with its {@link Link}. */
final class SimulatedDevice {
    final int number;
    /** Never longer than a window, since these go before anything new. */
    final ArrayDeque<Batch> toResend = new ArrayDeque<>(1);

    int produced;
    /** The first sequence that has never been sent. */
    int nextSequence;

    long quietUntilNanos;

    SimulatedDevice(int number, int backlog) {
        this.number = number;
        this.produced = backlog;
    }

    void keepQuietUntil(long nanos) {
        quietUntilNanos = Math.max(quietUntilNanos, nanos);
    }
}
