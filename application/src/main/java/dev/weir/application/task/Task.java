package dev.weir.application.task;

import dev.weir.domain.reception.Receipt;

/** Background work, cut into short steps. One thread at a time calls it. */
public interface Task {

    /** Does some work, and returns how much: zero when there was none. */
    int step();

    /** Runs on the task's own thread after a step that did work. It may pause, so that the next step does more. */
    default void rest(Pause pause) {}

    /** Names what the step under way is waiting on, for health. Any thread calls it. */
    default String waitingOn() {
        return "storage";
    }

    /** Abandons the queued work, because no step will follow for a while, or ever. */
    default void abandon(Receipt.Busy.Cause why) {}

    /** Runs on the task's own thread, if it has one, after its last step. */
    default void leave() {}
}
