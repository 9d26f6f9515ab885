package dev.weir.domain.deduplication;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.staging.BatchId;
import java.util.Map;
import java.util.Set;

/**
 * What a settler must know before it reads staging.
 *
 * @param version goes up by one with each settlement, and with each erasure begun or ended
 * @param settledBatches those of the last settlement, which may still be staged if its settler crashed
 * @param erasures the markers that stand at this version
 */
public record Checkpoint(long version, Set<BatchId> settledBatches, Map<DeviceId, Erasure> erasures) {

    public Checkpoint {
        settledBatches = Set.copyOf(settledBatches);
        erasures = Map.copyOf(erasures);
    }

    /** Returns the checkpoint as it is once a settlement of these batches, based on this one, is stored. */
    public Checkpoint after(Set<BatchId> batches) {
        return new Checkpoint(version + 1, batches, erasures);
    }

    public boolean erases(Arrival arrival) {
        Erasure erasure = erasures.get(arrival.device());
        return erasure != null && erasure.covers(arrival);
    }
}
