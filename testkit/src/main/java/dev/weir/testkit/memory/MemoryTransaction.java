package dev.weir.testkit.memory;

import java.util.ArrayList;
import java.util.List;

/** A transaction of a {@link MemoryStorage}, for one thread. To roll it back, just drop it. */
public final class MemoryTransaction {

    private final Object store;
    private final List<Runnable> writes = new ArrayList<>();

    MemoryTransaction(Object store) {
        this.store = store;
    }

    /** Adds a write of the host's, which takes effect if the transaction commits. */
    public void onCommit(Runnable write) {
        writes.add(write);
    }

    public void commit() {
        synchronized (store) {
            writes.forEach(Runnable::run);
            writes.clear();
        }
    }
}
