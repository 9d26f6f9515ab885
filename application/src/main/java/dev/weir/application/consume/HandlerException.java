package dev.weir.application.consume;

/** Carries what a handler threw past the store, which must not take it for a failure of its own. */
final class HandlerException extends RuntimeException {

    private HandlerException(Throwable thrown) {
        super(thrown);
    }

    /** An error is caught too: it leaves the core's state intact, and the batch must be retried all the same. */
    static void wrapping(Call handler) {
        try {
            handler.run();
        } catch (Throwable thrown) {
            throw new HandlerException(thrown);
        } finally {
            // An interrupt that the handler left set would fail each later call to the store.
            Thread.interrupted();
        }
    }

    interface Call {
        void run() throws Exception;
    }
}
