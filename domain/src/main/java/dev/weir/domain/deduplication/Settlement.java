package dev.weir.domain.deduplication;

import dev.weir.domain.message.Arrival;
import dev.weir.domain.quarantine.Quarantined;
import dev.weir.domain.staging.BatchId;
import java.util.List;
import java.util.Set;

/**
 * What is to become of each message of some staged batches.
 *
 * @param checkpointVersion the version that the settler saw before it read the batches
 * @param toStore in the order of arrival; it may hold several copies of a message
 * @param erased how many messages were left out because an erasure covers them
 */
public record Settlement(
        long checkpointVersion,
        Set<BatchId> batches,
        List<Arrival> toStore,
        List<Quarantined> toQuarantine,
        int erased,
        long settledAtMs) {}
