package dev.weir.application;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The core's background work, started, stepped and stopped as one. */
final class Workers {

    private static final Duration IDLE_PERIOD = Duration.ofSeconds(1);

    private final Settings settings;
    private final FailureLog log;
    private final List<Worker> workers = new ArrayList<>();
    private volatile State state = State.NEW;

    Workers(Settings settings) {
        this.settings = settings;
        this.log = new FailureLog(settings.time());
    }

    /** Tasks are stepped and stopped in the order added. */
    Worker add(String name, Task task, Signal signal) {
        return add(name, task, signal, IDLE_PERIOD);
    }

    Worker add(String name, Task task, Signal signal, Duration idlePeriod) {
        var worker = new Worker(name, task, signal, idlePeriod, settings.time(), log);
        workers.add(worker);
        return worker;
    }

    synchronized void start() {
        require(State.NEW);
        state = State.STARTED;
        workers.forEach(worker -> worker.start(settings.threads()));
    }

    void requireNew() {
        require(State.NEW);
    }

    int step() {
        require(State.NEW);
        return workers.stream().mapToInt(Worker::step).sum();
    }

    Health health() {
        return new Health(
                state == State.CLOSED
                        ? List.of("closed")
                        : workers.stream()
                                .flatMap(worker -> worker.problem().stream())
                                .toList());
    }

    synchronized void close() {
        if (state == State.CLOSED) {
            return;
        }
        state = State.CLOSED;
        long deadlineNanos =
                settings.time().monotonicNanos() + settings.closeTimeout().toNanos();
        workers.forEach(Worker::stop);
        workers.forEach(worker -> worker.awaitStop(deadlineNanos));
    }

    private void require(State expected) {
        if (state != expected) {
            throw new IllegalStateException(state == State.CLOSED ? "Weir is closed" : "Weir is already started");
        }
    }

    private enum State {
        NEW,
        STARTED,
        CLOSED
    }
}
