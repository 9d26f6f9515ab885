package dev.weir.testkit.memory;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.Watermark;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

final class MemoryErasures implements Erasures {

    private final MemoryReadings store;
    private final MemoryFeeds feeds;
    private final MemoryLatest latest;
    private final Map<DeviceId, Predicate<Quarantine.Item>> quarantinedToErase = new HashMap<>();

    MemoryErasures(MemoryReadings store, MemoryFeeds feeds, MemoryLatest latest) {
        this.store = store;
        this.feeds = feeds;
        this.latest = latest;
    }

    @Override
    public void begin(DeviceId device, Watermark staged, long registryRevision, long nowMs) {
        synchronized (store) {
            var erasure = new Erasure(device, nowMs, staged, store.lastPosition, registryRevision, false);
            store.erasures.put(device, erasure.replacing(store.erasures.get(device)));
            noteQuarantined(device, Long.MIN_VALUE, Long.MAX_VALUE);
            latest.erase(device, nowMs);
            feeds.countErasure();
        }
    }

    @Override
    public void beginPeriod(DeviceId device, long firstMs, long lastMs, Watermark staged, long nowMs) {
        synchronized (store) {
            Erasure earlier = store.erasures.getOrDefault(device, Erasure.keepingDevice(device, nowMs));
            store.erasures.put(device, earlier.with(new Erasure.Period(firstMs, lastMs, staged, store.lastPosition)));
            noteQuarantined(device, firstMs, lastMs);
            latest.reconsider(device, nowMs);
            feeds.countErasure();
        }
    }

    private void noteQuarantined(DeviceId device, long firstMs, long lastMs) {
        var selection = new Quarantine.Selection(device, null, store.lastQuarantineNumber);
        Predicate<Quarantine.Item> covered = item -> {
            long timeMs = item.quarantined().arrival().readingTimeMs();
            return selection.includes(item) && firstMs <= timeMs && timeMs <= lastMs;
        };
        quarantinedToErase.merge(device, covered, Predicate::or);
    }

    @Override
    public Map<DeviceId, Erasure> pending() {
        synchronized (store) {
            return Map.copyOf(store.erasures);
        }
    }

    @Override
    public void sweep(DeviceId device, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            Erasure erasure = store.erasures.get(device);
            if (erasure == null || erasure.swept()) {
                return;
            }
            int before = store.quarantined.size();
            store.quarantined.removeIf(requireNonNull(quarantinedToErase.remove(device)));
            int quarantined = before - store.quarantined.size();
            int stored = store.delete(store.lastPosition, reading -> Erasure.hides(Map.of(device, erasure), reading));
            feeds.countErasure();
            store.totals = store.totals.plus(new Tally(-stored, 0, -quarantined, stored + quarantined, 0));
            store.erasures.put(device, erasure.afterSweep());
        }
    }

    @Override
    public void end(Erasure erasure, Fence fence) {
        synchronized (store) {
            store.leases.check(fence);
            store.erasures.remove(erasure.device(), erasure.afterSweep());
        }
    }
}
