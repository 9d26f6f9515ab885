package dev.weir.benchmarks;

/** The ways to wait for a feed's next entry. */
enum Following {
    LONG_POLL,
    SSE
}
