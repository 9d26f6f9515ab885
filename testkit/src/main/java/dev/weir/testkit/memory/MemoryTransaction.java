package dev.weir.testkit.memory;

import dev.weir.domain.failure.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A transaction of a {@link MemoryStorage}, for one thread. To roll it back, just drop it. */
public final class MemoryTransaction {

    private final Object store;
    private final List<Runnable> writes = new ArrayList<>();
    private BooleanSupplier condition = () -> true;

    MemoryTransaction(Object store) {
        this.store = store;
    }

    /** Adds a write of the host's, which takes effect if the transaction commits. */
    public void onCommit(Runnable write) {
        writes.add(write);
    }

    void commitOnlyIf(BooleanSupplier newCondition) {
        condition = newCondition;
    }

    /** Throws {@link StorageException} if it moves a consumer that another transaction has moved first. */
    public void commit() {
        if (!condition.getAsBoolean()) {
            throw new StorageException("the transaction conflicts with another, and is rolled back");
        }
        synchronized (store) {
            writes.forEach(Runnable::run);
            writes.clear();
        }
    }
}
