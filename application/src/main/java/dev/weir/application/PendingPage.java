package dev.weir.application;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One read of a feed that is under way. It holds no thread while it waits. Its methods never block. */
public final class PendingPage {
    private final ReadAhead reader;
    private final @Nullable Tails tails;
    private final Executor executor;
    private final CompletableFuture<SharedPage> page = new CompletableFuture<>();
    private volatile FeedQuery query;
    private volatile @Nullable Tail parkedAt;
    private volatile boolean hurried;

    /** Without tails it reads only storage, and does not wait. */
    PendingPage(FeedQuery query, ReadAhead reader, @Nullable Tails tails, Executor executor) {
        this.query = query;
        this.reader = reader;
        this.tails = tails;
        this.executor = executor;
    }

    /**
     * Returns the page to come, which is empty only if the reader has caught up. It fails as {@link Feeds#read} would, or
     * with {@link RejectedExecutionException} if the executor refuses or Weir closes. It may complete on one of the
     * core's threads, so what depends on it must not block.
     */
    public CompletableFuture<SharedPage> page() {
        return page;
    }

    /** Stops waiting for news: the page completes as soon as it is known that there is none. */
    public void hurry() {
        hurried = true;
        Tail tail = parkedAt;
        if (tail != null) {
            tail.hurry(this);
        }
    }

    /** Gives the page up, and frees what its wait holds. */
    public void cancel() {
        page.cancel(false);
        Tail tail = parkedAt;
        if (tail != null) {
            tail.remove(this);
        }
    }

    PendingPage start() {
        if (!offerToTail()) {
            readStorage();
        }
        return this;
    }

    /** Each step queues anew, so that a long search does not hold up the reads behind it. */
    void readStorage() {
        try {
            executor.execute(this::step);
        } catch (RejectedExecutionException e) {
            page.completeExceptionally(e);
        }
    }

    private void step() {
        try {
            if (page.isDone() || offerToTail()) {
                return;
            }
            Page read = reader.step(query, executor);
            if (!read.entries().isEmpty() || (read.reachesEnd() && tails == null)) {
                page.complete(new SharedPage(read, List.of()));
                return;
            }
            moveTo(read.next());
            if (tails == null || !read.reachesEnd() || !tails.open(read.feed()).offer(this, true)) {
                readStorage();
            }
        } catch (RuntimeException e) {
            page.completeExceptionally(e);
        }
    }

    private boolean offerToTail() {
        Tail tail = tails == null ? null : tails.find(query.feed());
        return tail != null && tail.offer(this, false);
    }

    FeedQuery query() {
        return query;
    }

    void moveTo(Cursor cursor) {
        query = query.from(cursor);
    }

    void parkAt(Tail tail) {
        parkedAt = tail;
    }

    boolean isHurried() {
        return hurried;
    }
}
