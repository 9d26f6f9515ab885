package dev.weir.application;

import dev.weir.domain.storage.Storage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What admission must know of storage, measured now and then and kept current in between, so that it never waits. */
final class Gauges implements Task {

    private final Storage storage;
    private final LongSupplier freeDisk;
    private final AtomicLong staged = new AtomicLong();
    private final AtomicLong released = new AtomicLong();
    // The part of the backlog that this process has neither staged nor released.
    private volatile long backlogOffset;
    private volatile long quarantined;
    private volatile long freeDiskBytes = Long.MAX_VALUE;

    Gauges(Storage storage, LongSupplier freeDisk) {
        this.storage = storage;
        this.freeDisk = freeDisk;
    }

    @Override
    public int step() {
        freeDiskBytes = freeDisk.getAsLong();
        // Read in this order, a commit during the query counts twice until the next step, rather than not at all.
        long stagedBefore = staged.get();
        long measured = storage.staging().backlog().messages();
        backlogOffset = measured - stagedBefore + released.get();
        storage.registry().refresh();
        quarantined = storage.deduplication().totals().quarantined();
        return 0;
    }

    void staged(int messages) {
        staged.addAndGet(messages);
    }

    void released(int messages) {
        released.addAndGet(messages);
    }

    long backlog() {
        return Math.max(0, backlogOffset + staged.get() - released.get());
    }

    long quarantined() {
        return quarantined;
    }

    long freeDiskBytes() {
        return freeDiskBytes;
    }
}
