package dev.weir.application.settle;

import java.util.concurrent.TimeUnit;

/**
 * Spaces settlements under load. A settlement rewrites an index page for each few devices, however few readings they
 * have, so a large one costs less for each reading. Each settlement therefore lasts, with the rest after it, for a time
 * in proportion to its size. Below 10,000 messages a second that is over before the next ones arrive. Above,
 * settlements grow until they are the longest period apart.
 */
final class SettlingPace {
    private static final long NANOS_PER_MESSAGE = TimeUnit.SECONDS.toNanos(1) / 10_000;
    private static final long LONGEST_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    // So 200,000 messages a second fill a tenth of the backlog in one period, far from where devices are slowed down.
    private static final long NANOS_PER_ALLOWED_BACKLOG = 500;

    private final long longestPeriodNanos;

    SettlingPace(long maxBacklog) {
        longestPeriodNanos =
                Math.min(maxBacklog, LONGEST_PERIOD_NANOS / NANOS_PER_ALLOWED_BACKLOG) * NANOS_PER_ALLOWED_BACKLOG;
    }

    /** Returns how long to rest after a settlement that took all that was staged. */
    long restNanos(long messages, long workNanos) {
        return Math.max(0, Math.min(messages * NANOS_PER_MESSAGE, longestPeriodNanos) - workNanos);
    }
}
