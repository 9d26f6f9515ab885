package dev.weir.testkit.contract;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** One round of a race whose order is forced: a call is held at a {@link Pause} while its rivals run. */
final class Interleaving {
    private static final int MAX_POINTS = 32;
    // From outside, a rival that waits for a lock in a database looks like a slow one. Polls are counted, rather than
    // time, so that a JVM which is starved or stopped waits longer.
    private static final int POLLS_UNTIL_BLOCKED = 200;
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int NOT_HELD = -1;
    private static final int HELD_AT_END = 0;

    private final int round;
    private final int heldAt;
    private final CompletableFuture<Boolean> rivalsMayStart = new CompletableFuture<>();
    private final Set<Thread> runningRivals = ConcurrentHashMap.newKeySet();
    private int pointsPassed;
    private boolean waitedInVain;

    private Interleaving(int round, int heldAt) {
        this.round = round;
        this.heldAt = heldAt;
    }

    /**
     * Runs the test once with the rivals after the call, which counts its points; once with no order; and once for each
     * point. The last point comes first, since most has been read and written by then. After a point at which the rivals
     * had to wait for the store, the earlier ones are left out, so a correct adapter costs one wait.
     *
     * @param test calls {@code run} once, on data of its own round
     */
    static void each(Consumer<Interleaving> test) {
        int points = new Interleaving(0, HELD_AT_END).play(test).pointsPassed;
        new Interleaving(1, NOT_HELD).play(test);
        for (int earlier = 0; earlier < Math.min(points, MAX_POINTS); earlier++) {
            if (new Interleaving(2 + earlier, points - earlier).play(test).waitedInVain) {
                return;
            }
        }
    }

    /** Returns how many rounds came before this one. */
    int round() {
        return round;
    }

    /** Runs each on a thread of its own. The held one should end with its one write. */
    void run(Runnable held, Runnable... rivals) {
        run(1 + rivals.length, thread -> (thread == 0 ? held : rivals[thread - 1]).run());
    }

    /** Runs the work on each thread, and holds that of thread 0. */
    void run(int threads, IntConsumer work) {
        var rivalsReady = new Phaser(threads);
        Race.run(threads, thread -> {
            if (thread == 0) {
                rivalsReady.arriveAndAwaitAdvance();
                runHeld(() -> work.accept(0));
                return;
            }
            runningRivals.add(Thread.currentThread());
            rivalsReady.arrive();
            try {
                rivalsMayStart.join();
                work.accept(thread);
            } finally {
                runningRivals.remove(Thread.currentThread());
            }
        });
    }

    private Interleaving play(Consumer<Interleaving> test) {
        try {
            test.accept(this);
            return this;
        } catch (AssertionError e) {
            throw new AssertionError("with " + this + ": " + e.getMessage(), e);
        }
    }

    private void runHeld(Runnable call) {
        if (heldAt == NOT_HELD) {
            rivalsMayStart.complete(true);
        }
        try {
            Pause.atEachPointOf(call, () -> {
                if (++pointsPassed == heldAt) {
                    rivalsMayStart.complete(true);
                    awaitRivals();
                }
            });
        } finally {
            rivalsMayStart.complete(true);
        }
    }

    private void awaitRivals() {
        for (int polls = 0; !runningRivals.stream().allMatch(Interleaving::waitsForThisThread); polls++) {
            if (polls == POLLS_UNTIL_BLOCKED) {
                waitedInVain = true;
                return;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private static boolean waitsForThisThread(Thread rival) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(rival.getId());
        return info != null && info.getLockOwnerId() == Thread.currentThread().getId();
    }

    @Override
    public String toString() {
        return switch (heldAt) {
            case NOT_HELD -> "all calls at once";
            case HELD_AT_END -> "one call before the others";
            default -> "one call held at its pause point " + heldAt + " while the others ran";
        };
    }
}
