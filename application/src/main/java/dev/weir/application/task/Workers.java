package dev.weir.application.task;

import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.time.TimeSource;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The core's background work, started, stepped and stopped as one. */
public final class Workers {
    /** How often a task is stepped while nothing signals it, unless it is added with a period of its own. */
    public static final Duration IDLE_PERIOD = Duration.ofSeconds(1);

    // Two processes may share a store without being set up for it, and must still not subscribe at once.
    private static final Duration DEFAULT_TERM = Duration.ofSeconds(10);

    private final TimeSource time;
    private final Leases leases;
    private final @Nullable Duration leaseTerm;
    private final FailureLog log;
    private final List<Worker> workers = new ArrayList<>();
    private final Set<Worker> ofHost = ConcurrentHashMap.newKeySet();
    private final Map<Duty, LeaseKeeper> keepers = new EnumMap<>(Duty.class);
    private final Executor afterGrace;
    private final AtomicReference<@Nullable Runnable> unlessStarted = new AtomicReference<>();
    private volatile State state = State.NEW;
    private volatile boolean stepped;

    /**
     * @param leaseTerm without one, this node does its duties whatever other nodes do
     * @param afterGrace runs a task once the host has had the time to start or to step
     */
    public Workers(TimeSource time, Leases leases, @Nullable Duration leaseTerm, Executor afterGrace) {
        this.afterGrace = afterGrace;
        this.time = time;
        this.leases = leases;
        this.leaseTerm = leaseTerm;
        this.log = new FailureLog(time);
    }

    /** Adds a task that nothing signals. Tasks are stepped and stopped in the order added. */
    public void add(String name, Task task) {
        add(name, task, new Signal(), IDLE_PERIOD);
    }

    public void add(String name, Task task, Signal signal, Duration idlePeriod) {
        addWorker(name, task, signal, idlePeriod);
    }

    /** Adds a task of the host's, whose trouble leaves the node healthy, and returns what tells that trouble. */
    public Supplier<Optional<String>> addForHost(String name, Task task, Signal signal, Duration idlePeriod) {
        Worker worker = addWorker(name, task, signal, idlePeriod);
        ofHost.add(worker);
        return worker::problem;
    }

    /** Adds a task that, where nodes take turns, runs only while this one holds the duty's lease. */
    public void add(Duty duty, String name, FencedTask task, Signal signal, Duration idlePeriod) {
        if (leaseTerm == null) {
            add(name, task.steppedBy(() -> task.step(Fence.NONE)), signal, idlePeriod);
            return;
        }
        LeaseKeeper keeper = keepers.get(duty);
        if (keeper == null) {
            keeper = new LeaseKeeper(duty, leases, time, leaseTerm, () -> true);
            keepers.put(duty, keeper);
            add(name + "-lease", keeper, new Signal(), keeper.period());
        }
        keeper.watch(addWorker(name, keeper.whileHeld(task), signal, idlePeriod));
    }

    /** Competes for a duty that is done outside the core while it is wanted, and returns what tells whether this node has it. */
    public BooleanSupplier compete(Duty duty, String name, BooleanSupplier wanted) {
        var keeper = new LeaseKeeper(duty, leases, time, Objects.requireNonNullElse(leaseTerm, DEFAULT_TERM), wanted);
        add(name + "-lease", keeper, new Signal(), keeper.period());
        return keeper::isHeld;
    }

    private Worker addWorker(String name, Task task, Signal signal, Duration idlePeriod) {
        var worker = new Worker(name, task, signal, idlePeriod, time, log);
        workers.add(worker);
        return worker;
    }

    /** Steps the first task once on this thread, so that the others can rely on it, then gives each a thread. */
    public synchronized void start(ThreadFactory threads) {
        requireNew();
        workers.get(0).step();
        state = State.STARTED;
        workers.forEach(worker -> worker.start(threads));
    }

    public int step() {
        requireNew();
        stepped = true;
        unlessStarted.set(null);
        return workers.stream().mapToInt(Worker::step).sum();
    }

    /** Notes that a sender waits. If no start and no first step follows, it is told why, and does not wait for ever. */
    public void expectStart() {
        if (isIdle() && unlessStarted.compareAndSet(null, this::turnSendersAway)) {
            // The timer holds only this reference, which a step clears.
            AtomicReference<@Nullable Runnable> pending = unlessStarted;
            afterGrace.execute(
                    () -> Optional.ofNullable(pending.getAndSet(null)).ifPresent(Runnable::run));
        }
    }

    private void turnSendersAway() {
        if (isIdle()) {
            CoreLog.LOG.log(Level.WARNING, "a sender was turned away. " + Receipt.Busy.Cause.NOT_STARTED.text());
            workers.forEach(worker -> worker.abandon(Receipt.Busy.Cause.NOT_STARTED));
        }
    }

    private boolean isIdle() {
        return state == State.NEW && !stepped;
    }

    /** Returns a line for each task that is failing. */
    public List<String> problems() {
        return state == State.CLOSED
                ? List.of("closed")
                : workers.stream()
                        .filter(worker -> !ofHost.contains(worker))
                        .flatMap(worker -> worker.problem().stream())
                        .toList();
    }

    public synchronized void close(Duration timeout) {
        if (state == State.CLOSED) {
            return;
        }
        state = State.CLOSED;
        long deadlineNanos = time.monotonicNanos() + timeout.toNanos();
        workers.forEach(Worker::stop);
        workers.forEach(worker -> worker.awaitStop(deadlineNanos));
    }

    public void requireNew() {
        if (state != State.NEW) {
            throw new IllegalStateException(state == State.CLOSED ? "Weir is closed" : "Weir is already started");
        }
    }

    private enum State {
        NEW,
        STARTED,
        CLOSED
    }
}
