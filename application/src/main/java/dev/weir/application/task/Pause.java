package dev.weir.application.task;

/** Holds a task's own thread, whatever is signalled. Once the task is stopped, it returns at once. */
@FunctionalInterface
public interface Pause {
    void forNanos(long nanos);
}
