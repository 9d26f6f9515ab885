package dev.weir.application;

/**
 * How long staging takes for its bytes, as its commits have shown. A small commit takes as long as a flush, so it only
 * bounds how fast a large one would go. The thread that commits uses it, and any may ask {@link #nanosFor}.
 */
final class CommitSpeed {

    private static final int LEAST_TELLING_BYTES = 512 * 1024;

    private volatile double likelyNanosPerByte;
    private double worstNanosPerByte = Double.POSITIVE_INFINITY;

    void observe(long bytes, long nanos) {
        double best = (double) nanos / Math.max(bytes, LEAST_TELLING_BYTES);
        worstNanosPerByte = (double) nanos / bytes;
        // What a large commit showed outlasts a small one: the first after a lull is small, and the crowd is behind it.
        likelyNanosPerByte = Math.max(best, Math.min(likelyNanosPerByte, worstNanosPerByte));
    }

    long nanosFor(long bytes) {
        return (long) (likelyNanosPerByte * bytes);
    }

    /** Returns what can surely be committed in this time, or else as much as it takes to learn the speed. */
    long bytesWithin(long nanos) {
        return Math.max(LEAST_TELLING_BYTES, (long) (nanos / worstNanosPerByte));
    }
}
