package dev.weir.client.simulator;

/**
 * Consecutive readings of one device that travel in one frame.
 *
 * @param repeat whether they are acknowledged already, and go again only to make a duplicate
 */
record Batch(int firstSequence, int count, long madeNanos, boolean repeat) {
    int endSequence() {
        return firstSequence + count;
    }

    Batch repeated() {
        return new Batch(firstSequence, count, madeNanos, true);
    }
}
