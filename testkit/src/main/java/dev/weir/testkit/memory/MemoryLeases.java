package dev.weir.testkit.memory;

import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.lease.LeaseLostException;
import dev.weir.domain.lease.Leases;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;

final class MemoryLeases implements Leases {
    private final Object store;
    private final Map<Duty, Lease> leases = new EnumMap<>(Duty.class);

    @SuppressWarnings("ThreadLocalUsage") // A fence holds for one store, and is removed when its work ends.
    private final ThreadLocal<Lease> fence = new ThreadLocal<>();

    /** Takes the lock that each write to the readings holds. */
    MemoryLeases(Object store) {
        this.store = store;
    }

    @Override
    public Lease current(Duty duty) {
        synchronized (store) {
            return leases.computeIfAbsent(duty, Lease::neverHeld);
        }
    }

    @Override
    public boolean replace(Lease expected, Lease next) {
        synchronized (store) {
            return leases.replace(current(expected.duty()).duty(), expected, next);
        }
    }

    @Override
    public <T> T fenced(Lease lease, Supplier<T> work) {
        fence.set(lease);
        try {
            return work.get();
        } finally {
            fence.remove();
        }
    }

    /** Called first in each write, with the lock held. */
    void checkFence() {
        Lease lease = fence.get();
        if (lease != null && lease.token() != current(lease.duty()).token()) {
            throw new LeaseLostException(lease.duty());
        }
    }
}
