package dev.weir.adapters.feed;

/** Limits the memory that all calls together hold for slow clients. It is thread-safe. */
final class Budget {
    /** What any call may hold, however little is left, so that stalled clients cannot stop the others. */
    static final int ALLOWANCE_BYTES = 8 * 1024;

    private final long maxBytes;
    private long heldBytes;

    Budget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    Share newShare() {
        return new Share();
    }

    /** One call's part. */
    final class Share {
        private long bytes;
        private boolean closed;

        /** Holds this much in place of what it held. A share that is alone may have any amount. */
        boolean tryHold(long wanted) {
            synchronized (Budget.this) {
                long counted = closed || wanted <= ALLOWANCE_BYTES ? 0 : wanted;
                long others = heldBytes - bytes;
                if (counted > bytes && others > 0 && others + counted > maxBytes) {
                    return false;
                }
                heldBytes = others + counted;
                bytes = counted;
                return true;
            }
        }

        void hold(long wanted) {
            if (!tryHold(wanted)) {
                throw Problem.busy("other clients' transfers take all the memory that is set aside for them");
            }
        }

        /** Gives all back for good, though work for the call may still be under way. */
        void close() {
            synchronized (Budget.this) {
                closed = true;
                hold(0);
            }
        }
    }
}
