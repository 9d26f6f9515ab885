package dev.weir.application.feeds;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.PendingPage;
import dev.weir.domain.feed.SearchUnfinishedException;
import dev.weir.domain.feed.SharedPage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Reads one page, from a feed's tail or from storage, and waits at the tail if there is nothing to read. */
public final class PageRead implements PendingPage {
    private final FeedQuery asked;
    private final ReadAhead reader;
    private final Searches searches;
    private final @Nullable Tails tails;
    private final Executor executor;
    private final CompletableFuture<SharedPage> page = new CompletableFuture<>();
    private volatile FeedQuery query;
    private volatile @Nullable Tail parkedAt;
    private volatile boolean hurried;
    private volatile boolean resumed;
    // Steps run one after another.
    private long searchedNanos;

    private PageRead(FeedQuery asked, ReadAhead reader, Searches searches, @Nullable Tails tails, Executor executor) {
        this.asked = asked;
        this.query = searches.resume(asked);
        this.resumed = !query.equals(asked);
        this.reader = reader;
        this.searches = searches;
        this.tails = tails;
        this.executor = executor;
    }

    @Override
    public CompletableFuture<SharedPage> page() {
        return page;
    }

    @Override
    public void hurry() {
        hurried = true;
        Tail tail = parkedAt;
        if (tail != null) {
            tail.hurry(this);
        }
    }

    @Override
    public void cancel() {
        page.cancel(false);
        Tail tail = parkedAt;
        if (tail != null) {
            tail.remove(this);
        }
    }

    /** Without tails it reads only storage, and does not wait. */
    public static PageRead start(
            FeedQuery query, ReadAhead reader, Searches searches, @Nullable Tails tails, Executor executor) {
        var read = new PageRead(query, reader, searches, tails, executor);
        if (!read.offerToTail()) {
            read.readStorage();
        }
        return read;
    }

    /** Each step is queued separately, so that a long search does not hold up the reads behind it. */
    void readStorage() {
        try {
            executor.execute(this::step);
        } catch (RejectedExecutionException e) {
            page.completeExceptionally(e);
        }
    }

    private void step() {
        try {
            if (!page.isDone() && !offerToTail()) {
                search();
            }
        } catch (CursorGoneException e) {
            startOverOrFail(e);
        } catch (RuntimeException e) {
            page.completeExceptionally(e);
        }
    }

    private void search() {
        long begunAtNanos = searches.nowNanos();
        Page read = reader.step(query, executor);
        searchedNanos += searches.nowNanos() - begunAtNanos;
        boolean resumable = read.entries().isEmpty() && searches.foundNothing(asked, read.next());
        if (!read.entries().isEmpty() || (read.reachesEnd() && tails == null)) {
            page.complete(new CachedPage(read, List.of()));
            return;
        }
        if (resumable && !read.reachesEnd() && searchedNanos >= Searches.MAX_READ_NANOS) {
            throw new SearchUnfinishedException(asked.feed());
        }
        moveTo(read.next());
        if (tails == null || !read.reachesEnd() || !tails.open(read.feed()).offer(this, true)) {
            readStorage();
        }
    }

    /** A restore or retention can overtake a remembered search, and leave the reader's own cursor good. */
    private void startOverOrFail(CursorGoneException gone) {
        if (resumed) {
            resumed = false;
            searches.forget(asked);
            query = asked;
            readStorage();
        } else {
            page.completeExceptionally(gone);
        }
    }

    private boolean offerToTail() {
        Tail tail = tails == null ? null : tails.find(query.feed());
        return tail != null && tail.offer(this, false);
    }

    /** Returns the query from the reader's current cursor. */
    public FeedQuery query() {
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
