package dev.weir.client.simulator;

import java.time.Duration;

/**
 * How long readings waited for their first acknowledgement. The wait runs from when a reading was due, not from when
 * it could be sent, so a stall counts against each reading that it held up. A backlog is due at the fleet's start.
 */
public final class Latency {
    // A bucket is a power of two and the value's top eight bits, so it is under 1% wide.
    private static final int PRECISION_BITS = 8;

    private final long[] buckets = new long[(Long.SIZE - PRECISION_BITS) << PRECISION_BITS];
    private long count;
    private long maxNanos;

    Latency() {}

    public long count() {
        return count;
    }

    public Duration max() {
        return Duration.ofNanos(maxNanos);
    }

    /**
     * Returns the wait that this share of readings did not exceed, too high by under 1%; or zero if there were none.
     *
     * @param percent from 0 to 100
     */
    public Duration percentile(double percent) {
        if (!(percent >= 0 && percent <= 100)) {
            throw new IllegalArgumentException("a percentile must be from 0 to 100, not " + percent);
        }
        long rank = Math.max(1, (long) Math.ceil(count * percent / 100));
        for (int bucket = 0; bucket < buckets.length; bucket++) {
            rank -= buckets[bucket];
            if (rank <= 0) {
                long topBits = bucket % (1 << PRECISION_BITS);
                return Duration.ofNanos(Math.min(maxNanos, ((topBits + 1) << (bucket >> PRECISION_BITS)) - 1));
            }
        }
        return max();
    }

    void record(long nanos) {
        int shift = Math.max(0, Long.SIZE - PRECISION_BITS - Long.numberOfLeadingZeros(nanos));
        buckets[(shift << PRECISION_BITS) + (int) (nanos >> shift)]++;
        count++;
        maxNanos = Math.max(maxNanos, nanos);
    }

    Latency copy() {
        Latency copy = new Latency();
        System.arraycopy(buckets, 0, copy.buckets, 0, buckets.length);
        copy.count = count;
        copy.maxNanos = maxNanos;
        return copy;
    }
}
