package dev.weir.adapters.jdbc;

import java.util.UUID;

/** A stamp names the contents of some rows, for caches. It is random, so that it does not recur after a restore. */
final class Stamps {
    /** No contents have this stamp. */
    static final long NONE = 0;

    private Stamps() {}

    static long next() {
        return UUID.randomUUID().getLeastSignificantBits() | 1;
    }
}
