package dev.weir.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Asks for /health fifty times a second. Each wait runs from when the request was due, so a stall counts in full. */
final class HealthProbe {
    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int WARM_UP_REQUESTS = 300;

    private final List<Double> waitsMs = new ArrayList<>();
    private final FutureTask<Boolean> probing;
    private volatile boolean stopped;

    HealthProbe(Node node) throws IOException, InterruptedException {
        for (int i = 0; i < WARM_UP_REQUESTS; i++) {
            node.get("/health");
        }
        probing = Background.start("health-probe", () -> probe(node));
    }

    /** Returns the waits. It throws if any answer was not 200. */
    List<Double> stop() throws InterruptedException, ExecutionException {
        stopped = true;
        probing.get();
        return waitsMs;
    }

    private boolean probe(Node node) throws IOException, InterruptedException {
        for (long due = System.nanoTime(); !stopped; due += PERIOD_NANOS) {
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            node.get("/health");
            waitsMs.add(1000 * Report.secondsSince(due));
        }
        return true;
    }
}
