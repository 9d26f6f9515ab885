package dev.weir.domain.monitoring;

import dev.weir.domain.reception.Receipt;

/** What a device was told, for counting. */
public enum Answer {
    ACCEPTED,
    /** Accepted, and asked to pause. */
    PACED,
    /** Told to retry later, because of load or its own minimum interval. */
    DEFERRED,
    /** Told to retry later, because storage failed or the node is stopping. */
    UNAVAILABLE,
    REFUSED;

    public static Answer of(Receipt receipt) {
        if (receipt instanceof Receipt.Accepted accepted) {
            return accepted.pause().isZero() ? ACCEPTED : PACED;
        }
        if (receipt instanceof Receipt.Busy busy) {
            return switch (busy.cause()) {
                case TOO_FAST, OVERLOADED -> DEFERRED;
                case STORAGE_UNAVAILABLE, NOT_RECEIVING, NOT_STARTED -> UNAVAILABLE;
            };
        }
        return REFUSED;
    }
}
