package dev.weir.application;

import dev.weir.domain.deduplication.Checkpoint;
import dev.weir.domain.deduplication.Settlement;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.quarantine.Quarantined;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.tally.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settling use case: take staged batches, look up their devices, store, release. */
final class Settler implements Task {

    private static final int SETTLEMENT_MESSAGES = 20_000;
    private static final int SETTLEMENT_BYTES = 8 * 1024 * 1024;

    private final Storage storage;
    private final UnknownDevicePolicy unknownDevices;
    private final Timestamps timestamps;
    private final Gauges gauges;
    private final Meters meters;
    private final Runnable onStored;

    // Set only while its batches are known to be released.
    private @Nullable Checkpoint checkpoint;

    Settler(
            Storage storage,
            UnknownDevicePolicy unknownDevices,
            Timestamps timestamps,
            Gauges gauges,
            Meters meters,
            Runnable onStored) {
        this.storage = storage;
        this.unknownDevices = unknownDevices;
        this.timestamps = timestamps;
        this.gauges = gauges;
        this.meters = meters;
        this.onStored = onStored;
    }

    @Override
    public int step() {
        return settleOldest(Long.MAX_VALUE).isPresent() ? 1 : 0;
    }

    /** Settles all that was received before this call, however much keeps arriving. */
    Tally drain() {
        long untilMs = timestamps.nowMs();
        Tally total = Tally.ZERO;
        for (Optional<Tally> tally = settleOldest(Long.MAX_VALUE); tally.isPresent(); tally = settleOldest(untilMs)) {
            total = total.plus(tally.get());
        }
        return total;
    }

    /** Returns nothing if no batch is that old, and zeros if another settler came first. */
    private synchronized Optional<Tally> settleOldest(long receivedByMs) {
        Checkpoint known = checkpoint;
        checkpoint = null;
        Checkpoint from = known == null ? meters.time(Step.TAKE, this::releasedCheckpoint, found -> 0) : known;
        List<StagedBatch> batches = meters.time(
                Step.TAKE, () -> storage.staging().oldest(SETTLEMENT_MESSAGES, SETTLEMENT_BYTES), Settler::messagesIn);
        if (batches.stream().allMatch(batch -> batch.receivedAtMs() > receivedByMs)) {
            checkpoint = from;
            return Optional.empty();
        }
        Settlement settlement = sort(from, batches);
        Optional<Tally> tally = meters.time(
                Step.STORE,
                () -> storage.deduplication().store(settlement),
                stored -> stored.orElse(Tally.ZERO).total());
        if (tally.isEmpty()) {
            return Optional.of(Tally.ZERO);
        }
        onStored.run();
        meters.foundDuplicates(tally.get().duplicates());
        meters.time(Step.TAKE, 0, () -> storage.staging().release(settlement.batches()));
        gauges.released(messagesIn(batches));
        checkpoint = from.after(settlement.batches());
        return tally;
    }

    private Checkpoint releasedCheckpoint() {
        Checkpoint found = storage.deduplication().checkpoint();
        if (!found.settledBatches().isEmpty()) {
            storage.staging().release(found.settledBatches());
        }
        return found;
    }

    private static int messagesIn(List<StagedBatch> batches) {
        return batches.stream().mapToInt(StagedBatch::messageCount).sum();
    }

    private Settlement sort(Checkpoint from, List<StagedBatch> batches) {
        var arrivals = new ArrayList<Arrival>();
        batches.forEach(batch -> arrivals.addAll(BatchFormat.unpack(batch)));
        int unpacked = arrivals.size();
        arrivals.removeIf(from::erases);

        Map<DeviceId, Device> devices = meters.time(Step.LOOKUP, () -> devicesOf(arrivals, from), found -> unpacked);
        var toStore = new ArrayList<Arrival>(arrivals.size());
        var toQuarantine = new ArrayList<Quarantined>();
        for (Arrival arrival : arrivals) {
            Quarantined.check(arrival, devices.get(arrival.device()))
                    .ifPresentOrElse(toQuarantine::add, () -> toStore.add(arrival));
        }
        Set<BatchId> ids = batches.stream().map(StagedBatch::id).collect(Collectors.toUnmodifiableSet());
        return new Settlement(
                from.version(), ids, toStore, toQuarantine, unpacked - arrivals.size(), timestamps.nowMs());
    }

    private Map<DeviceId, Device> devicesOf(List<Arrival> arrivals, Checkpoint from) {
        DeviceRegistry registry = storage.registry();
        Set<DeviceId> ids = arrivals.stream().map(Arrival::device).collect(Collectors.toSet());
        // Another process may have registered a device just before it sent these.
        registry.refresh();
        Map<DeviceId, Device> devices = registry.findAll(ids);
        if (unknownDevices != UnknownDevicePolicy.REGISTER || devices.size() == ids.size()) {
            return devices;
        }
        if (storage.deduplication().checkpoint().version() != from.version()) {
            // This settlement will not be stored, and a device may be missing because it has just been erased.
            return devices;
        }
        var newcomers = new LinkedHashMap<DeviceId, Device>();
        for (Arrival arrival : arrivals) {
            if (!devices.containsKey(arrival.device()) && !arrival.device().equals(DeviceId.DAMAGED)) {
                // Dated by its message, so that an erasure that overtakes this settler removes it again.
                newcomers.computeIfAbsent(arrival.device(), id -> Device.plain(id, arrival.receivedAtMs()));
            }
        }
        registry.registerAbsent(newcomers.values(), timestamps.nowMs());
        return registry.findAll(ids);
    }
}
