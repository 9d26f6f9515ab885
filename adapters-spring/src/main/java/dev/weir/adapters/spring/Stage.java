package dev.weir.adapters.spring;

import org.springframework.context.SmartLifecycle;

/** A part of Weir that starts and stops with the application, once. */
final class Stage implements SmartLifecycle {

    /** Starts before the web server and the application's executors, and stops after them but before any bean is destroyed. */
    static final int CORE = 0;

    /** Starts last, and stops before the web server waits for its open requests. */
    static final int INTAKE = DEFAULT_PHASE;

    private final int phase;
    private final Runnable start;
    private final Runnable stop;
    private volatile boolean running;

    Stage(int phase, Runnable start, Runnable stop) {
        this.phase = phase;
        this.start = start;
        this.stop = stop;
    }

    @Override
    public void start() {
        start.run();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        stop.run();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Spring 7 would stop it while a cached test context is not in use, and a closed Weir cannot start again. */
    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return phase;
    }
}
