package dev.weir.application;

import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.storage.Storage;
import java.time.Duration;
import java.util.List;

/** Carries erasures through, a short step at a time, from wherever a crash left them. */
final class Eraser implements Task {

    /** How long a marker outlives its request: far longer than a message can wait between receipt and staging. */
    static final Duration GRACE = Duration.ofMinutes(5);

    private final Storage storage;
    private final Timestamps timestamps;

    Eraser(Storage storage, Timestamps timestamps) {
        this.storage = storage;
        this.timestamps = timestamps;
    }

    @Override
    public int step() {
        List<Erasure> pending = storage.erasures().pending();
        for (Erasure erasure : pending) {
            if (!erasure.swept()) {
                storage.registry().remove(erasure.device(), erasure.requestedAtMs());
                storage.erasures().sweep(erasure.device());
                return 1;
            }
        }
        if (pending.isEmpty() || !hasOutlivedItsMessages(pending.get(0))) {
            return 0;
        }
        Erasure oldest = pending.get(0);
        // A settler that was overtaken by the erasure may have registered the device again.
        storage.registry().remove(oldest.device(), oldest.requestedAtMs());
        storage.erasures().end(oldest);
        return 1;
    }

    private boolean hasOutlivedItsMessages(Erasure erasure) {
        return timestamps.nowMs() - erasure.requestedAtMs() >= GRACE.toMillis()
                && storage.staging().backlog().oldestReceivedAtMs().orElse(Long.MAX_VALUE) > erasure.requestedAtMs();
    }
}
