package dev.weir.benchmarks;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Runs work on a thread that does not keep a failed benchmark alive. */
public final class Background {
    private Background() {}

    public static <T> FutureTask<T> start(String name, Callable<T> work) {
        var task = new FutureTask<>(work);
        var thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
