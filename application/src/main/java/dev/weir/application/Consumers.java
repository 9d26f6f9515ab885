package dev.weir.application;

import static dev.weir.application.task.CoreLog.LOG;
import static java.util.Objects.requireNonNull;

import dev.weir.application.consume.ConsumerTask;
import dev.weir.application.consume.Delivery;
import dev.weir.application.consume.LeasedDelivery;
import dev.weir.application.consume.TransactionalDelivery;
import dev.weir.application.feeds.CatchUpReader;
import dev.weir.application.feeds.FeedGauges;
import dev.weir.application.feeds.FeedReader;
import dev.weir.application.feeds.ReadAhead;
import dev.weir.application.feeds.Tails;
import dev.weir.application.task.Signal;
import dev.weir.application.task.Workers;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerFailure;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Subscription;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.internal.Text;
import dev.weir.domain.storage.Storage;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Named consumers, which run in this process and whose cursors Weir keeps. Each gets a feed's entries in order, a batch
 * at a time, on a thread of its own or in {@link Weir#step}.
 *
 * <p>Whatever a handler throws, its batch is retried with backoff, from one entry upwards, so that it stops just before
 * an entry that it cannot handle. Nothing is skipped except by {@link #skip} or {@link #seek}.
 *
 * <p>Subscribe before Weir is started. The other methods work on any node of the store. They block, and throw {@link
 * StorageException} if storage fails, and {@link NoSuchElementException} for a consumer that has never run.
 */
public final class Consumers {

    public static final int MAX_CONSUMERS = ConsumerTask.MAX_CONSUMERS;

    private final Storage storage;
    private final Settings settings;
    private final Workers workers;
    private final FeedReader reader;
    private final Signal readQueued = new Signal();
    private final CatchUpReader pages;
    private final Tails tails;
    private final FeedGauges gauges;
    private final Map<String, ConsumerTask> running = new ConcurrentSkipListMap<>();
    private final List<LeasedDelivery> leased = new CopyOnWriteArrayList<>();
    private final List<Supplier<Optional<String>>> troubles = new CopyOnWriteArrayList<>();

    Consumers(
            Storage storage,
            Settings settings,
            Workers workers,
            FeedReader reader,
            ReadAhead ahead,
            Tails tails,
            FeedGauges gauges) {
        this.storage = storage;
        this.settings = settings;
        this.workers = workers;
        this.reader = reader;
        this.pages = new CatchUpReader(ahead, readQueued);
        this.tails = tails;
        this.gauges = gauges;
    }

    /**
     * Adds a consumer that gets each entry at least once: the cursor is saved after the handler has returned. Of several
     * instances, one at a time does the work.
     *
     * @throws IllegalStateException if Weir is started, or this instance has a consumer of the name
     */
    public void subscribe(Subscription subscription, Handler handler) {
        requireNonNull(handler, "handler");
        long holder = settings.random().nextLong();
        var delivery = new LeasedDelivery(subscription.name(), cursors(), settings.time(), holder, handler::handle);
        add(subscription, delivery);
        leased.add(delivery);
    }

    /**
     * Adds a consumer whose writes take effect exactly once: they commit in one transaction with its cursor. Several
     * instances may run it at once.
     *
     * @param transactions those of this Weir's storage
     * @throws IllegalStateException if Weir is started, or this instance has a consumer of the name
     */
    public <T> void subscribe(Subscription subscription, Transactions<T> transactions, TransactionHandler<T> handler) {
        requireNonNull(transactions, "transactions");
        requireNonNull(handler, "handler");
        add(subscription, new TransactionalDelivery<>(subscription.name(), transactions, handler::handle));
    }

    private synchronized void add(Subscription subscription, Delivery delivery) {
        workers.requireNew();
        String name = subscription.name();
        var task = new ConsumerTask(subscription, delivery, cursors(), reader, pages, settings.time());
        if (running.putIfAbsent(name, task) != null) {
            throw new IllegalStateException("the consumer " + name + " is subscribed already");
        }
        if (running.size() == 1) {
            workers.add("read-ahead", pages, readQueued, Workers.IDLE_PERIOD);
        }
        var changed = new Signal();
        tails.signalChanges(subscription.feed(), changed);
        Supplier<Optional<String>> ofThread =
                workers.addForHost("consumer-" + name, task, changed, settings.feedPollInterval());
        troubles.add(() -> ofThread.get().or(task::problem));
    }

    /** Returns all the store's consumers, in the order of their names. */
    public List<ConsumerStatus> list() {
        return gauges.countConsumers();
    }

    /**
     * Moves a failing consumer past the one entry that its handler fails on, and returns that entry's id.
     *
     * @throws ConflictException unless its last attempt was with a single entry, and failed
     */
    public Cursor skip(String name) {
        ConsumerState state = stateOf(name);
        ConsumerFailure failure = state.lastFailure();
        Cursor entry = state.failures() == 0 || failure == null ? null : failure.entry();
        if (entry == null || !cursors().advance(name, state.cursor(), entry)) {
            throw new ConflictException("the consumer " + name + " is not failing on one entry, so none is skipped");
        }
        LOG.log(Level.WARNING, "the consumer " + name + " skips the entry " + entry + ", as it was told to");
        return entry;
    }

    /**
     * Makes a consumer go on after the cursor, forwards or backwards.
     *
     * @throws CursorGoneException if its feed cannot resume from there
     */
    public void seek(String name, Cursor cursor) {
        ConsumerState state = stateOf(name);
        reader.check(reader.describe(state.feed()), cursor);
        while (!cursors().advance(name, state.cursor(), cursor)) {
            state = stateOf(name);
        }
        LOG.log(Level.INFO, "the consumer " + name + " is moved from " + state.cursor() + " to " + cursor);
    }

    /** Makes a consumer go on from the oldest entry that its feed still has. */
    public void rewind(String name) {
        seek(name, reader.describe(stateOf(name).feed()).start());
    }

    /**
     * Forgets a consumer, and tells whether there was one. Instances that run it stop doing so. One that subscribes to
     * the name afterwards begins anew.
     */
    public boolean remove(String name) {
        boolean existed = cursors().remove(name);
        ConsumerTask task = running.get(name);
        if (task != null) {
            task.retire();
        }
        return existed;
    }

    /**
     * Gives each new consumer its cursor, and renews the leases of those that are in a batch. The first call comes before
     * anything is received, so that a consumer which starts at the end misses nothing of its own node's.
     */
    void attend() {
        running.values().forEach(ConsumerTask::tryToRegister);
        leased.forEach(LeasedDelivery::renewWhileHandling);
    }

    /** They do not fail health, or one bad entry would take every node out of its load balancer. */
    List<String> warnings() {
        return troubles.stream().flatMap(trouble -> trouble.get().stream()).toList();
    }

    private ConsumerState stateOf(String name) {
        return cursors()
                .find(name)
                .orElseThrow(() -> new NoSuchElementException("there is no consumer " + Text.quote(name)));
    }

    private ConsumerCursors cursors() {
        return storage.consumers()
                .orElseThrow(() -> new UnsupportedOperationException(
                        "this storage keeps no cursors for consumers: it must implement consumers()"));
    }

    /** Handles a batch, which is never empty. To have it again, throw. */
    @FunctionalInterface
    public interface Handler {
        void handle(Page batch) throws Exception;
    }

    /** Handles a batch, which is never empty, in a transaction that Weir ends. To have it rolled back, throw. */
    @FunctionalInterface
    public interface TransactionHandler<T> {
        void handle(T transaction, Page batch) throws Exception;
    }
}
