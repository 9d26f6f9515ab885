package dev.weir.application;

import dev.weir.application.feeds.FeedAppender;
import dev.weir.application.feeds.FeedReader;
import dev.weir.application.feeds.PageRead;
import dev.weir.application.feeds.ReadAhead;
import dev.weir.application.feeds.Searches;
import dev.weir.application.feeds.Tails;
import dev.weir.application.housekeep.Housekeeper;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Appended;
import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.PendingPage;
import dev.weir.domain.feed.Retention;
import dev.weir.domain.feed.SearchUnfinishedException;
import dev.weir.domain.feed.SharedPage;
import dev.weir.domain.feed.UnknownFeedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Publishing and reading feeds. Calls block, except those that take an executor. They throw
 * {@link UnknownFeedException} for a wrong name, and {@link StorageException} if storage fails.
 */
public final class Feeds {
    public static final int MAX_FEEDS = 1000;
    public static final int MAX_BATCH_EVENTS = FeedAppender.MAX_BATCH_EVENTS;

    private final FeedPublication publication;
    private final FeedReader reader;
    private final FeedAppender appender;
    private final ReadAhead ahead;
    private final Searches searches;
    private final Tails tails;
    private final Housekeeper housekeeper;
    private final Settings settings;

    Feeds(
            FeedPublication publication,
            FeedReader reader,
            FeedAppender appender,
            ReadAhead ahead,
            Tails tails,
            Housekeeper housekeeper,
            Settings settings) {
        this.publication = publication;
        this.reader = reader;
        this.appender = appender;
        this.ahead = ahead;
        this.searches = new Searches(settings.time());
        this.tails = tails;
        this.housekeeper = housekeeper;
        this.settings = settings;
    }

    /** Returns the feeds in the order of their names. */
    public List<Feed> list() {
        return reader.list(name -> true);
    }

    public Feed describe(FeedName name) {
        return reader.describe(name);
    }

    /**
     * Makes a feed unless it exists, and tells whether it did. A new event feed has a retention of four weeks.
     *
     * @throws ConflictException if it exists and is of the other kind, or there are {@value #MAX_FEEDS} feeds
     */
    public boolean create(FeedName name, FeedKind kind) {
        return create(name, kind, kind == FeedKind.EVENT ? Retention.DEFAULT : null);
    }

    /**
     * Makes an event feed, and tells whether it did. One that exists, {@code readings} too, gets this retention.
     *
     * @throws ConflictException as {@link #create(FeedName, FeedKind)} does
     */
    public boolean create(FeedName name, Duration retention) {
        Duration checked = Retention.checked(retention);
        boolean created = create(name, FeedKind.EVENT, checked);
        if (!created) {
            publication.retain(name, checked);
        }
        return created;
    }

    private boolean create(FeedName name, FeedKind kind, @Nullable Duration retention) {
        List<Feed> feeds = publication.list();
        if (feeds.stream().noneMatch(feed -> feed.name().equals(name))) {
            if (feeds.size() >= MAX_FEEDS) {
                throw new ConflictException("there are " + MAX_FEEDS + " feeds, which is the limit");
            }
            if (publication.create(name, retention)) {
                appender.remember(name, kind);
                return true;
            }
        }
        if (publication.describe(name).kind() != kind) {
            String other = kind == FeedKind.EVENT ? "a state feed" : "an event feed";
            throw new ConflictException(name + " is " + other + ", and a feed's kind cannot change");
        }
        appender.remember(name, kind);
        return false;
    }

    /**
     * Appends up to {@value #MAX_BATCH_EVENTS} events atomically, and returns once they are committed. Duplicates are
     * left out, so the call is idempotent.
     *
     * @throws IllegalArgumentException if the feed does not take one of them, or they are too large
     * @throws ConflictException for a built-in feed
     */
    public Appended append(FeedName name, List<Event> events) {
        return appender.append(name, events);
    }

    /** Returns the cursor from which a reader gets only future entries. */
    public Cursor end(FeedName name) {
        return describe(name).end();
    }

    /** Reads as {@link #read(FeedQuery)} does, from the cursor, or from the start if it is null. */
    public Page read(FeedName name, @Nullable Cursor after, Filter filter, int limit) {
        return read(new FeedQuery(name, after, false, filter, limit));
    }

    /**
     * Returns the next entries. The page is empty only if the reader has caught up.
     *
     * @throws CursorGoneException if resuming from the cursor could skip entries
     */
    public Page read(FeedQuery query) {
        return reader.read(query);
    }

    /** Reads as {@link #read(FeedQuery)} does, but waits this long for entries. It needs what {@link #await} needs. */
    @SuppressWarnings("FutureReturnValueIgnored") // The page itself is joined.
    public Page read(FeedQuery query, Duration wait) throws InterruptedException {
        long deadlineNanos = settings.time().monotonicNanos() + wait.toNanos();
        var work = new LinkedBlockingQueue<Runnable>();
        PageRead pending = startWaiting(query, work::add);
        CompletableFuture<SharedPage> page = pending.page();
        page.whenComplete((read, failure) -> work.add(() -> {}));
        try {
            while (!page.isDone()) {
                Runnable step = work.poll(deadlineNanos - settings.time().monotonicNanos(), TimeUnit.NANOSECONDS);
                if (step == null) {
                    return read(pending.query());
                }
                step.run();
            }
            return page.join().page();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SearchUnfinishedException) {
                return read(pending.query());
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pending.cancel();
        }
    }

    /**
     * Reads a bounded range past a position, for viewers that display a feed and do not consume it. No cursor is
     * checked, so expired entries are just absent; and with a filter, the page may be empty and still not reach the
     * end.
     */
    public Page browse(FeedName name, long afterPosition, Filter filter, int limit) {
        return reader.scan(name, afterPosition, filter, limit);
    }

    /** Does what {@link #browse} does, but from the position downwards: from {@link Long#MAX_VALUE}, for the newest. */
    public BackPage browseBack(FeedName name, long lastPosition, Filter filter, int limit) {
        return reader.scanBack(name, lastPosition, filter, limit);
    }

    /**
     * Checks a cursor against the feed as a browsed page showed it.
     *
     * @throws CursorGoneException if resuming from the cursor could skip entries
     */
    public void check(Feed feed, Cursor cursor) {
        reader.check(feed, cursor);
    }

    /**
     * Starts {@link #read(FeedQuery)} on the executor, in short steps. With a confined filter it may fail with {@link
     * SearchUnfinishedException}, as {@link #await} may.
     */
    public PendingPage poll(FeedQuery query, Executor executor) {
        return PageRead.start(query, ahead, searches, null, executor);
    }

    /**
     * Starts a read that waits until there are entries, or until {@link PendingPage#hurry} is called. Readers at a
     * feed's end share one query; for one that is far behind, storage is read on the executor. Weir must be started or
     * stepped.
     *
     * @throws IllegalStateException if this node lacks {@link Role#FEEDS}
     */
    public PendingPage await(FeedQuery query, Executor executor) {
        return startWaiting(query, executor);
    }

    private PageRead startWaiting(FeedQuery query, Executor executor) {
        if (!settings.roles().contains(Role.FEEDS)) {
            throw new IllegalStateException("only a node with the role feeds can wait for entries");
        }
        return PageRead.start(query, ahead, searches, tails, executor);
    }

    /** Returns how many readers wait for new entries on this node. It answers from memory. */
    public int waiting() {
        return tails.waiting();
    }

    /** Compacts a state feed, or applies an event feed's retention, at once instead of on schedule. */
    public void compact(FeedName name) {
        housekeeper.tidyNow(name);
        tails.forget(name::equals);
    }

    /**
     * Invalidates the cursors of all feeds, so that their readers start again. A restored store needs no such call,
     * since cursors name their timelines. It is for what timelines cannot detect: a process that was restored with its
     * memory, or a restored registry that keeps no timelines.
     */
    public void renewEpochs() {
        publication.renewEpochs();
        tails.retireAll();
    }
}
