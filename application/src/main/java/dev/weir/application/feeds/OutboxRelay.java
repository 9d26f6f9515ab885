package dev.weir.application.feeds;

import dev.weir.application.task.Pause;
import dev.weir.application.task.Signal;
import dev.weir.application.task.Task;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.time.TimeSource;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Moves committed events from the outbox to their feeds. A node whose host appends looks for them at each step; any other
 * only when it is told that some were left behind.
 *
 * <p>It rests in proportion to its work. So a lone event is published at once, and under load each of its transactions
 * covers many of the host's.
 */
public final class OutboxRelay implements Task {

    private static final int REST_PER_WORK = 20;
    private static final long MAX_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int EVENTS_WHEN_BEHIND = 1000;

    private final OutboxQueue queue;
    private final Tails tails;
    private final TimeSource time;
    private final Signal signal;
    private volatile boolean polling;
    private volatile boolean woken;
    private long restNanos;

    public OutboxRelay(OutboxQueue queue, Tails tails, TimeSource time, Signal signal) {
        this.queue = queue;
        this.tails = tails;
        this.time = time;
        this.signal = signal;
    }

    /** From now on, each step looks for events. */
    public void poll() {
        polling = true;
    }

    public void wake() {
        woken = true;
        signal.raise();
    }

    @Override
    public int step() {
        if (!polling && !woken) {
            return 0;
        }
        woken = false;
        long startNanos = time.monotonicNanos();
        int events = total(publish());
        long workNanos = time.monotonicNanos() - startNanos;
        restNanos = events >= EVENTS_WHEN_BEHIND ? 0 : Math.min(REST_PER_WORK * workNanos, MAX_REST_NANOS);
        if (events > 0) {
            woken = true;
        }
        return events;
    }

    /** Publishes all that is committed now, on the caller's thread. */
    public void drain() {
        long left = queue.status(time.wallMs()).backlog();
        while (left > 0) {
            Map<FeedName, Integer> published = publish();
            left = published.isEmpty() ? 0 : left - total(published);
        }
    }

    private Map<FeedName, Integer> publish() {
        Map<FeedName, Integer> published = queue.publish(time.wallMs());
        published.keySet().forEach(tails::changed);
        return published;
    }

    private static int total(Map<FeedName, Integer> published) {
        return published.values().stream().mapToInt(Integer::intValue).sum();
    }

    @Override
    public void rest(Pause pause) {
        pause.forNanos(restNanos);
    }
}
