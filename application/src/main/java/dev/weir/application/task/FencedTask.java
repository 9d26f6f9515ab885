package dev.weir.application.task;

import dev.weir.domain.lease.Fence;
import java.util.function.IntSupplier;

/** A {@link Task} that only the holder of a lease runs. It passes the fence to each of its writes. */
public interface FencedTask {
    /** Does some work, and returns how much: zero when there was none. */
    int step(Fence fence);

    /** See {@link Task#rest}. */
    default void rest(Pause pause) {}

    /** Returns a task that takes this one's steps through {@code step}, which supplies the fence. */
    default Task steppedBy(IntSupplier step) {
        return new Task() {
            @Override
            public int step() {
                return step.getAsInt();
            }

            @Override
            public void rest(Pause pause) {
                FencedTask.this.rest(pause);
            }
        };
    }
}
