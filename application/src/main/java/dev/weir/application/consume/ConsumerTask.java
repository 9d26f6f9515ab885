package dev.weir.application.consume;

import static dev.weir.application.task.CoreLog.LOG;
import static java.util.Objects.requireNonNull;

import dev.weir.application.feeds.CatchUpReader;
import dev.weir.application.feeds.FeedReader;
import dev.weir.application.task.Task;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerFailure;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Subscription;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.time.TimeSource;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one named consumer: each step delivers one batch. It reads the stored cursor each time, and so follows a seek,
 * another instance and a restore alike.
 */
public final class ConsumerTask implements Task {

    public static final int MAX_CONSUMERS = 100;

    private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LAST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final int FAILURES_TO_WARN = 5;
    private static final long LONG_TRANSACTION_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Subscription subscription;
    private final String name;
    private final Delivery delivery;
    private final ConsumerCursors cursors;
    private final FeedReader reader;
    private final CatchUpReader pages;
    private final TimeSource time;
    private int batchSize;
    private boolean registered;
    private @Nullable Retry retry;
    private volatile boolean retired;
    private volatile boolean delivering;
    private volatile @Nullable String problem;

    public ConsumerTask(
            Subscription subscription,
            Delivery delivery,
            ConsumerCursors cursors,
            FeedReader reader,
            CatchUpReader pages,
            TimeSource time) {
        this.subscription = subscription;
        this.name = subscription.name();
        this.delivery = delivery;
        this.cursors = cursors;
        this.reader = reader;
        this.pages = pages;
        this.time = time;
        this.batchSize = subscription.batchSize();
    }

    @Override
    public int step() {
        ConsumerState state = retired ? null : load();
        if (state == null || isBackingOff(state.cursor())) {
            return 0;
        }
        Cursor from = state.cursor();
        Page batch;
        try {
            batch = pages.read(new FeedQuery(state.feed(), from, false, subscription.filter(), batchSize));
        } catch (CursorGoneException | UnknownFeedException e) {
            return fail(state, e, null);
        }
        if (batch.scannedTo() <= from.position() && state.failures() == 0) {
            return 0;
        }
        if (batch.entries().isEmpty()) {
            return cursors.advance(name, from, batch.next()) ? 1 : 0;
        }
        return delivery.takeTurn() ? deliver(state, batch) : 0;
    }

    /** Returns null if the consumer cannot run, which a warning then shows. */
    private @Nullable ConsumerState load() {
        registerOnce();
        ConsumerState state = cursors.find(name).orElse(null);
        if (state == null) {
            // To begin anew by itself would give it each entry a second time.
            problem = "has stopped: it was removed, or the store was restored from before it first ran";
            return null;
        }
        if (!state.feed().equals(subscription.feed())) {
            problem = "has its cursor in the feed " + state.feed() + ", not in " + subscription.feed()
                    + "; remove it, or use another name";
            return null;
        }
        ConsumerFailure failure = state.lastFailure();
        problem = failure == null || state.failures() < FAILURES_TO_WARN ? null : "fails: " + failure.error();
        return state;
    }

    /** Any thread may call it. What stands in the way is left for the consumer's own step to report. */
    public void tryToRegister() {
        try {
            registerOnce();
        } catch (UnknownFeedException | ConflictException reportedByStep) {
            // Its step meets the same.
        }
    }

    private synchronized void registerOnce() {
        if (!registered && !retired && cursors.find(name).isEmpty()) {
            register();
        }
        registered = true;
    }

    private void register() {
        if (cursors.list().size() >= MAX_CONSUMERS) {
            throw new ConflictException("there are " + MAX_CONSUMERS + " consumers, which is the limit");
        }
        Feed feed = reader.describe(subscription.feed());
        cursors.create(name, feed.name(), subscription.fromEnd() ? feed.end() : feed.start());
    }

    private int deliver(ConsumerState state, Page batch) {
        long startNanos = time.monotonicNanos();
        List<Entry> entries = batch.entries();
        delivering = true;
        try {
            delivery.deliver(state.cursor(), batch);
        } catch (HandlerException | StorageException e) {
            // The store's refusal may be the handler's doing too, as with a constraint that is checked at commit.
            Throwable cause = e instanceof HandlerException ? requireNonNull(e.getCause()) : e;
            batchSize = 1;
            return fail(state, cause, entries.size() == 1 ? batch.feed().cursorOf(entries.get(0)) : null);
        } finally {
            delivering = false;
        }
        retry = null;
        resize(entries.size(), time.monotonicNanos() - startNanos);
        return entries.size();
    }

    /** Batches double up to the size that was asked for, as far as a transaction then stays short. */
    private void resize(int delivered, long nanos) {
        long fitting = delivery.holdsLocks() ? delivered * LONG_TRANSACTION_NANOS / Math.max(1, nanos) : Long.MAX_VALUE;
        batchSize = (int) Math.max(1, Math.min(fitting, Math.min(2 * batchSize, subscription.batchSize())));
    }

    private int fail(ConsumerState state, Throwable cause, @Nullable Cursor entry) {
        Retry last = retry;
        boolean again = last != null && last.from.equals(state.cursor());
        long delayNanos = last != null && again ? Math.min(2 * last.delayNanos, LAST_RETRY_NANOS) : FIRST_RETRY_NANOS;
        retry = new Retry(state.cursor(), delayNanos, time.monotonicNanos() + delayNanos);
        if (!again) {
            LOG.log(
                    Level.WARNING,
                    "the consumer " + name + " failed after " + state.cursor() + ", and will be retried",
                    cause);
        }
        cursors.fail(name, state.cursor(), new ConsumerFailure(cause.toString(), time.wallMs(), entry));
        return 0;
    }

    private boolean isBackingOff(Cursor from) {
        return retry != null && retry.from.equals(from) && time.monotonicNanos() - retry.atNanos < 0;
    }

    /** Stops it for good, once the batch under way is done. */
    public void retire() {
        retired = true;
    }

    public Optional<String> problem() {
        return Optional.ofNullable(retired ? null : problem).map(what -> "the consumer " + name + " " + what);
    }

    @Override
    public String waitingOn() {
        return delivering ? "its handler" : "storage";
    }

    @Override
    public void leave() {
        delivery.leave();
    }

    private record Retry(Cursor from, long delayNanos, long atNanos) {}
}
