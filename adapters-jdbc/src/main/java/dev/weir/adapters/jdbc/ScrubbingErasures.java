package dev.weir.adapters.jdbc;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.staging.Watermark;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Ends an erasure only once the deleted bytes are gone from the databases' files.
 *
 * <p>A scrub holds up other writes. So one serves all the erasures that its thread has listed as pending, and a pause
 * after it keeps scrubbing to a tenth of the time.
 */
final class ScrubbingErasures implements Erasures {
    private static final int PAUSE_PER_SCRUB_TIME = 9;
    private static final Duration MAX_PAUSE = Duration.ofSeconds(10);
    private static final Duration PAUSE_WHEN_BLOCKED = Duration.ofSeconds(2);

    private final Erasures erasures;
    private final BooleanSupplier scrub;

    @SuppressWarnings("ThreadLocalUsage") // Each storage has its own.
    private final ThreadLocal<Scrub> sinceListing = new ThreadLocal<>();

    private long nextScrubNanos = System.nanoTime();

    /** @param scrub returns false if it could not finish, and should be tried again later */
    ScrubbingErasures(Erasures erasures, BooleanSupplier scrub) {
        this.erasures = erasures;
        this.scrub = scrub;
    }

    @Override
    public void begin(DeviceId device, Watermark staged, long registryRevision, long nowMs) {
        erasures.begin(device, staged, registryRevision, nowMs);
    }

    @Override
    public void beginPeriod(DeviceId device, long firstMs, long lastMs, Watermark staged, long nowMs) {
        erasures.beginPeriod(device, firstMs, lastMs, staged, nowMs);
    }

    @Override
    public Map<DeviceId, Erasure> pending() {
        sinceListing.remove();
        return erasures.pending();
    }

    @Override
    public void sweep(DeviceId device, Fence fence) {
        erasures.sweep(device, fence);
    }

    /** Leaves the marker while a long read, such as a backup, keeps old pages alive. */
    @Override
    public void end(Erasure erasure, Fence fence) {
        Scrub last = sinceListing.get();
        if (last == null || !last.swept().contains(erasure)) {
            last = scrubAfterPause();
            sinceListing.set(last);
        }
        if (last.finished()) {
            erasures.end(erasure, fence);
        }
    }

    private synchronized Scrub scrubAfterPause() {
        try {
            TimeUnit.NANOSECONDS.sleep(nextScrubNanos - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StorageException("interrupted while waiting to scrub the database", e);
        }
        Set<Erasure> swept =
                erasures.pending().values().stream().filter(Erasure::swept).collect(Collectors.toSet());
        long startNanos = System.nanoTime();
        boolean finished = scrub.getAsBoolean();
        long pauseNanos = finished
                ? Math.min(PAUSE_PER_SCRUB_TIME * (System.nanoTime() - startNanos), MAX_PAUSE.toNanos())
                : PAUSE_WHEN_BLOCKED.toNanos();
        nextScrubNanos = System.nanoTime() + pauseNanos;
        return new Scrub(swept, finished);
    }

    private record Scrub(Set<Erasure> swept, boolean finished) {}
}
