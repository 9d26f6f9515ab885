package dev.weir.application.feeds;

import dev.weir.application.task.Signal;
import dev.weir.application.task.Task;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Tail} for each feed that has readers at its end. This process's commits are signalled at once; those
 * of other processes are found by one poll for all feeds. A feed that no one waits on costs nothing.
 */
public final class Tails implements Task {
    private static final long MAX_BYTES = 4 * 1024 * 1024;
    private static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final FeedReader reader;
    private final ReadAhead ahead;
    private final TimeSource time;
    private final long pollNanos;
    private final Signal changed;
    private final Map<FeedName, Tail> tails = new ConcurrentHashMap<>();
    private final Map<FeedName, List<Signal>> followers = new ConcurrentHashMap<>();
    private volatile boolean stopped;
    private long polledAtNanos;

    public Tails(FeedReader reader, ReadAhead ahead, TimeSource time, Duration pollInterval, Signal changed) {
        this.reader = reader;
        this.ahead = ahead;
        this.time = time;
        this.pollNanos = pollInterval.toNanos();
        this.changed = changed;
        this.polledAtNanos = time.monotonicNanos();
    }

    @Nullable
    Tail find(FeedName name) {
        return stopped ? null : tails.get(name);
    }

    /** Returns the tail of a feed that was just read to its end. */
    Tail open(Feed feed) {
        Tail tail = tails.computeIfAbsent(feed.name(), name -> new Tail(feed, time));
        if (stopped) {
            throw closing();
        }
        if (!tail.compare(feed)) {
            retire(feed.name(), tail);
            return open(feed);
        }
        changed.raise();
        return tail;
    }

    /** Raises the signal whenever this process changes the feed. */
    public void signalChanges(FeedName name, Signal signal) {
        followers.computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>()).add(signal);
    }

    /** To be called after the commit. */
    public void changed(FeedName name) {
        followers.getOrDefault(name, List.of()).forEach(Signal::raise);
        Tail tail = tails.get(name);
        if (tail != null) {
            tail.changed();
            changed.raise();
        }
    }

    /** Drops the copies of entries that storage may no longer have. */
    public void forget(Predicate<FeedName> affected) {
        ahead.forget();
        tails.forEach((name, tail) -> {
            if (affected.test(name)) {
                tail.forget();
                changed(name);
            }
        });
    }

    /** Sends all readers back to storage, to have their cursors validated again. */
    public void retireAll() {
        ahead.forget();
        tails.forEach(this::retire);
    }

    public int waiting() {
        return tails.values().stream().mapToInt(Tail::waiting).sum();
    }

    @Override
    public int step() {
        ahead.expire();
        if (!tails.isEmpty() && time.monotonicNanos() - polledAtNanos >= pollNanos) {
            polledAtNanos = time.monotonicNanos();
            for (Feed feed : reader.list(tails::containsKey)) {
                Tail tail = tails.get(feed.name());
                if (tail != null) {
                    tail.compare(feed);
                }
            }
        }
        int extended = 0;
        for (Map.Entry<FeedName, Tail> open : tails.entrySet()) {
            extended += tend(open.getKey(), open.getValue());
        }
        return extended;
    }

    private int tend(FeedName name, Tail tail) {
        boolean behind = !tail.isCurrent();
        try {
            if (behind) {
                tail.extend(reader);
            }
            if (!tail.trim(MAX_BYTES / Math.max(1, tails.size()), MAX_AGE_NANOS)) {
                retire(name, tail);
            }
        } catch (CursorGoneException | UnknownFeedException e) {
            retire(name, tail);
        }
        return behind ? 1 : 0;
    }

    private void retire(FeedName name, Tail tail) {
        tails.remove(name, tail);
        tail.close().forEach(PageRead::readStorage);
    }

    @Override
    public void abandon(Receipt.Busy.Cause why) {
        if (why == Receipt.Busy.Cause.NOT_RECEIVING) {
            stopped = true;
        }
        tails.forEach((name, tail) -> {
            tails.remove(name, tail);
            RuntimeException failure =
                    stopped ? closing() : new StorageException("the feed " + name + " is unreadable");
            tail.close().forEach(waiting -> waiting.page().completeExceptionally(failure));
        });
    }

    private static RejectedExecutionException closing() {
        return new RejectedExecutionException("Weir is closed");
    }
}
