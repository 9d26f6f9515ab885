package dev.weir.application.simulation;

import java.util.function.Supplier;

/** What Weir promises, in the order of docs/guarantees.md. */
enum Promise {
    ACKNOWLEDGED_MEANS_COMMITTED,
    EACH_MESSAGE_ENDS_IN_ONE_PLACE,
    A_RESEND_IS_STORED_ONCE,
    A_READER_SEES_EACH_ENTRY_ONCE,
    OVERLOAD_ONLY_SLOWS_DEVICES;

    void require(boolean kept, Supplier<String> otherwise) {
        if (!kept) {
            throw new Broken(this, otherwise.get());
        }
    }

    static final class Broken extends RuntimeException {
        final Promise promise;

        private Broken(Promise promise, String how) {
            super("promise " + (promise.ordinal() + 1) + ", " + promise + ", is broken: " + how);
            this.promise = promise;
        }
    }
}
