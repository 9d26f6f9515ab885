package dev.weir.domain.lease;

import dev.weir.domain.failure.StorageException;
import java.util.function.Supplier;

/**
 * Keeps one lease for each duty, with the readings. It is thread-safe, and may block. Each call throws {@link
 * StorageException} if storage fails.
 */
public interface Leases {

    /** Returns {@link Lease#neverHeld} until the first replacement. */
    Lease current(Duty duty);

    /**
     * Replaces the lease if it is still exactly as expected. It is atomic, and durable on return.
     *
     * @return false if it has changed
     */
    boolean replace(Lease expected, Lease next);

    /**
     * Runs the work on this thread, behind the lease's fence. A write that it makes through {@code Deduplication},
     * {@code Erasures}, {@code LatestReadings} or {@code Housekeeping} commits only while the lease's token is the
     * current one, which is checked atomically with that write. Other threads are not affected.
     *
     * @throws LeaseLostException from a write that came too late
     */
    <T> T fenced(Lease lease, Supplier<T> work);
}
