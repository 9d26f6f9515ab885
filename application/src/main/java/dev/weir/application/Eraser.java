package dev.weir.application;

import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.storage.Storage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Carries erasures through, a short step at a time, from wherever a crash left them. */
final class Eraser implements Task {

    /** How long a marker outlives its request: far longer than a message can wait between receipt and staging. */
    static final Duration GRACE = Duration.ofMinutes(5);

    private final Storage storage;
    private final Timestamps timestamps;
    private final Runnable onSwept;
    // Each gets one step before the markers are read again, so that a large device holds up no other.
    private final Queue<Erasure> round = new ArrayDeque<>();

    Eraser(Storage storage, Timestamps timestamps, Runnable onSwept) {
        this.storage = storage;
        this.timestamps = timestamps;
        this.onSwept = onSwept;
    }

    @Override
    public synchronized int step() {
        if (round.isEmpty()) {
            round.addAll(withWorkToDo());
        }
        Erasure erasure = round.poll();
        if (erasure == null) {
            return 0;
        }
        // A crash may have left it registered, or a settler that the erasure overtook may have registered it again.
        storage.registry().remove(erasure.device(), erasure.requestedAtMs());
        if (erasure.swept()) {
            storage.erasures().end(erasure);
        } else {
            storage.erasures().sweep(erasure.device());
            onSwept.run();
        }
        return 1;
    }

    /** Does all that can be done now, on the caller's thread. */
    void drain() {
        int work;
        do {
            work = step();
        } while (work > 0);
    }

    private List<Erasure> withWorkToDo() {
        List<Erasure> pending = storage.erasures().pending();
        long graceOverMs = timestamps.nowMs() - GRACE.toMillis();
        long oldestStagedMs = pending.isEmpty() || pending.get(0).requestedAtMs() > graceOverMs
                ? Long.MIN_VALUE
                : storage.staging().backlog().oldestReceivedAtMs().orElse(Long.MAX_VALUE);
        return pending.stream()
                .filter(erasure -> !erasure.swept()
                        || (erasure.requestedAtMs() <= graceOverMs && erasure.requestedAtMs() < oldestStagedMs))
                .toList();
    }
}
