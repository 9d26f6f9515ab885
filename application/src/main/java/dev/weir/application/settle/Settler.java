package dev.weir.application.settle;

import dev.weir.application.monitor.Gauges;
import dev.weir.application.monitor.Meters;
import dev.weir.application.task.FencedTask;
import dev.weir.application.task.Pause;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.reading.Checkpoint;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.BatchFormat;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.staging.Watermark;
import dev.weir.domain.storage.Storage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settling use case: take staged batches, look up their devices, decode, store, release. */
public final class Settler implements FencedTask {
    private static final int SETTLEMENT_MESSAGES = 20_000;
    private static final int SETTLEMENT_BYTES = 4 * 1024 * 1024;

    private final Storage storage;
    private final SettlementPlanner planner;
    private final PayloadDecoder decoder;
    private final Gauges gauges;
    private final Meters meters;
    private final Runnable onStored;
    private final SettlingPace pace;

    private volatile long restNanos;
    // Set only while its batches are known to be released.
    private @Nullable Checkpoint checkpoint;

    public Settler(
            Storage storage,
            SettlementPlanner planner,
            PayloadDecoder decoder,
            Gauges gauges,
            Meters meters,
            long maxBacklog,
            Runnable onStored) {
        this.storage = storage;
        this.planner = planner;
        this.decoder = decoder;
        this.gauges = gauges;
        this.meters = meters;
        this.onStored = onStored;
        this.pace = new SettlingPace(maxBacklog);
    }

    @Override
    public int step(Fence fence) {
        return settleOldest(fence).isPresent() ? 1 : 0;
    }

    @Override
    public void rest(Pause pause) {
        pause.forNanos(restNanos);
    }

    /** Settles all that was staged before this call, however much keeps arriving. */
    public Tally drain() {
        Tally total = Tally.ZERO;
        // Most of a large backlog is settled first, since not every staging adapter can list that many ids.
        for (long left = storage.staging().backlog().messages(); left > SETTLEMENT_MESSAGES; ) {
            Optional<Tally> tally = settleOldest(Fence.NONE);
            total = total.plus(tally.orElse(Tally.ZERO));
            left = tally.isEmpty() ? 0 : left - Math.max(1, tally.get().total());
        }
        Watermark due = Watermark.of(storage.staging().boundaries());
        do {
            total = total.plus(settleOldest(Fence.NONE).orElse(Tally.ZERO));
        } while (storage.staging().boundaries().stream().anyMatch(due::covers));
        return total;
    }

    /** Returns nothing if nothing is staged, and zeros if another settler came first. */
    private synchronized Optional<Tally> settleOldest(Fence fence) {
        long startNanos = meters.nowNanos();
        restNanos = 0;
        Checkpoint known = checkpoint;
        checkpoint = null;
        Checkpoint from = known == null ? meters.time(Step.TAKE, this::releasedCheckpoint, found -> 0) : known;
        Taken taken = take(from);
        if (taken.settlement.batches().isEmpty()) {
            checkpoint = from;
            return Optional.empty();
        }
        Settlement settlement =
                meters.time(Step.LOOKUP, () -> decoder.decode(planner.plan(taken.settlement)), Settlement::messages);
        Optional<Tally> tally = meters.time(
                Step.STORE,
                () -> storage.deduplication().store(settlement, fence),
                stored -> stored.orElse(Tally.ZERO).total());
        if (tally.isEmpty()) {
            return Optional.of(Tally.ZERO);
        }
        onStored.run();
        meters.foundDuplicates(tally.get().duplicates());
        meters.time(Step.TAKE, 0, () -> storage.staging().release(settlement.batchIds()));
        gauges.released(settlement.messages());
        checkpoint = from.after(settlement.batchIds());
        if (!taken.full && settlement.messages() == taken.settlement.messages()) {
            restNanos = pace.restNanos(settlement.messages(), meters.nowNanos() - startNanos);
        }
        return tally;
    }

    private Checkpoint releasedCheckpoint() {
        Checkpoint found = storage.deduplication().checkpoint();
        if (!found.settledBatches().isEmpty()) {
            storage.staging().release(found.settledBatches());
        }
        return found;
    }

    /** The packed bytes go out of scope here, and so take no memory beside the unpacked messages. */
    private Taken take(Checkpoint from) {
        List<StagedBatch> staged = meters.time(
                Step.TAKE,
                () -> storage.staging().oldest(SETTLEMENT_MESSAGES, SETTLEMENT_BYTES),
                batches -> batches.stream().mapToInt(StagedBatch::messageCount).sum());
        List<Settlement.Batch> batches = staged.stream()
                .map(batch -> new Settlement.Batch(batch.id(), BatchFormat.unpack(batch), List.of()))
                .toList();
        var settlement = new Settlement(from.version(), batches, 0);
        long bytes = staged.stream().mapToLong(batch -> batch.packed().length).sum();
        return new Taken(settlement, settlement.messages() >= SETTLEMENT_MESSAGES || bytes >= SETTLEMENT_BYTES);
    }

    /** @param full whether it reached a limit, so that more may be waiting */
    private record Taken(Settlement settlement, boolean full) {}
}
