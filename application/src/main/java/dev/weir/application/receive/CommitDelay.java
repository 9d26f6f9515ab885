package dev.weir.application.receive;

import dev.weir.application.task.Pause;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Holds the next commit back for as long as messages keep arriving, within a limit. On a fast disk, back-to-back commits
 * of a few messages each would take the processor from the threads that read the sockets. If nothing has arrived by
 * the end of a commit, as with a device that is alone, the next one is not held back.
 */
final class CommitDelay {
    private static final long QUIET_NANOS = TimeUnit.MICROSECONDS.toNanos(250);
    private static final int MOST_WAITS = 8;
    // Their commit costs little for each of them.
    private static final int ENOUGH_MESSAGES = 500;

    private CommitDelay() {}

    static void await(LongSupplier queuedMessages, Pause pause) {
        long seen = 0;
        for (int waits = 0; waits < MOST_WAITS; waits++) {
            long queued = queuedMessages.getAsLong();
            if (queued <= seen || queued >= ENOUGH_MESSAGES) {
                return;
            }
            seen = queued;
            pause.forNanos(QUIET_NANOS);
        }
    }
}
