package dev.weir.application.receive;

import java.util.concurrent.TimeUnit;

/**
 * Holds the next commit back for as long as messages keep arriving, within a limit. On a fast disk, back-to-back commits
 * of a few messages each would take the processor from the threads that read the sockets. A sender that is alone never
 * waits, since nothing arrives during its commit.
 */
final class CommitDelay {
    private static final long QUIET_NANOS = TimeUnit.MICROSECONDS.toNanos(250);
    private static final int MOST_WAITS = 8;
    // Their commit costs little for each of them.
    private static final int ENOUGH_MESSAGES = 500;

    private long seen;
    private int waits;

    /** Returns how long to wait, with this many messages queued at the end of a commit. */
    long afterCommit(long queued) {
        seen = 0;
        waits = 0;
        return afterWait(queued);
    }

    /** Returns how much longer to wait. */
    long afterWait(long queued) {
        boolean arriving = queued > seen;
        seen = queued;
        return arriving && queued < ENOUGH_MESSAGES && waits++ < MOST_WAITS ? QUIET_NANOS : 0;
    }
}
