package dev.weir.adapters.http;

import java.util.concurrent.atomic.AtomicLong;

/** The memory that the bodies of all requests may hold while they wait. */
final class BodyBudget {
    private final long maxBytes;
    private final AtomicLong heldBytes = new AtomicLong();

    BodyBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    Share newShare() {
        return new Share();
    }

    /** One request's part. It passes from thread to thread with the request, and one uses it at a time. */
    final class Share {
        private long bytes;

        /** Grows the share to this size, or throws a 503. */
        void hold(long totalBytes) {
            long more = totalBytes - bytes;
            if (more <= 0) {
                return;
            }
            if (heldBytes.addAndGet(more) > maxBytes) {
                heldBytes.addAndGet(-more);
                throw Problem.unavailable("the server has no room for more request bodies");
            }
            bytes = totalBytes;
        }

        void release() {
            if (bytes > 0) {
                heldBytes.addAndGet(-bytes);
                bytes = 0;
            }
        }
    }
}
