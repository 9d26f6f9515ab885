package dev.weir.application.housekeep;

import dev.weir.application.task.FencedTask;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.Watermark;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** Runs erasures to completion in short steps, and resumes them after a crash. */
public final class Eraser implements FencedTask {

    private final Storage storage;
    private final TimeSource time;
    private final Runnable onSwept;
    // Each gets one step before the markers are read again, so that a large device holds up no other.
    private final Queue<Erasure> round = new ArrayDeque<>();

    public Eraser(Storage storage, TimeSource time, Runnable onSwept) {
        this.storage = storage;
        this.time = time;
        this.onSwept = onSwept;
    }

    @Override
    public synchronized int step(Fence fence) {
        if (round.isEmpty()) {
            round.addAll(withWorkToDo());
        }
        Erasure erasure = round.poll();
        if (erasure == null) {
            return 0;
        }
        if (erasure.removesDevice()) {
            // A crash may have left it registered.
            storage.registry().remove(erasure.device(), erasure.registryRevision(), time.wallMs());
        }
        if (erasure.swept()) {
            storage.erasures().end(erasure, fence);
        } else {
            storage.erasures().sweep(erasure.device(), fence);
            onSwept.run();
        }
        return 1;
    }

    /** Does all that can be done now, on the caller's thread. */
    public void drain() {
        int work;
        do {
            work = step(Fence.NONE);
        } while (work > 0);
    }

    private List<Erasure> withWorkToDo() {
        Collection<Erasure> pending = storage.erasures().pending().values();
        Set<BatchId> staged =
                pending.stream().anyMatch(Erasure::swept) ? storage.staging().boundaries() : Set.of();
        return pending.stream()
                .filter(erasure -> !erasure.swept() || !coversAny(erasure, staged))
                .sorted(Comparator.comparing(Erasure::device))
                .toList();
    }

    private boolean coversAny(Erasure erasure, Set<BatchId> staged) {
        if (erasure.periods().stream().anyMatch(period -> staged.stream().anyMatch(period.staged()::covers))) {
            return true;
        }
        Watermark watermark = erasure.staged();
        return watermark != null
                ? staged.stream().anyMatch(watermark::covers)
                : storage.staging().backlog().oldestReceivedAtMs().orElse(Long.MAX_VALUE) <= erasure.requestedAtMs();
    }
}
