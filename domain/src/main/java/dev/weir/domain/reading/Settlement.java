package dev.weir.domain.reading;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.staging.BatchId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The decision to store or quarantine each message of some staged batches.
 *
 * @param checkpointVersion the version that the settler saw before it read the batches
 * @param batches in the order of staging
 */
public record Settlement(long checkpointVersion, List<Batch> batches, long settledAtMs) {
    /** Returns the settlement of one batch. */
    public static Settlement of(
            long checkpointVersion,
            BatchId id,
            List<Arrival> toStore,
            List<Quarantined> toQuarantine,
            long settledAtMs) {
        return new Settlement(checkpointVersion, List.of(new Batch(id, toStore, toQuarantine)), settledAtMs);
    }

    public Set<BatchId> batchIds() {
        return batches.stream().map(Batch::id).collect(Collectors.toSet());
    }

    /** Returns the messages to store, in the order of arrival. It may hold several copies of one. */
    public List<Arrival> toStore() {
        var all = new ArrayList<Arrival>(messages());
        batches.forEach(batch -> all.addAll(batch.toStore));
        return all;
    }

    public List<Quarantined> toQuarantine() {
        return batches.stream().flatMap(batch -> batch.toQuarantine.stream()).toList();
    }

    public int messages() {
        return batches.stream()
                .mapToInt(batch -> batch.toStore.size() + batch.toQuarantine.size())
                .sum();
    }

    /** Returns this settlement without the messages that the erasures cover. */
    public Settlement without(Map<DeviceId, Erasure> erasures) {
        return erasures.isEmpty()
                ? this
                : new Settlement(
                        checkpointVersion,
                        batches.stream().map(batch -> batch.without(erasures)).toList(),
                        settledAtMs);
    }

    /**
     * Returns the devices whose erasures must be swept before this is stored. A new message could otherwise be taken
     * for a duplicate of a reading that is about to be deleted.
     */
    public Set<DeviceId> toSweepFirst(Map<DeviceId, Erasure> erasures) {
        return erasures.isEmpty()
                ? Set.of()
                : toStore().stream()
                        .filter(arrival -> erasures.containsKey(arrival.device())
                                && erasures.get(arrival.device()).mayHoldCopyOf(arrival))
                        .map(Arrival::device)
                        .collect(Collectors.toSet());
    }

    /**
     * Returns what became of each source's messages.
     *
     * @param stored those of {@link #toStore} that came from a source and were stored
     * @param rejected those that the database would not take
     */
    public Map<String, Tally> bySource(List<Arrival> stored, List<Quarantined> rejected) {
        var tallies = new HashMap<String, Tally>();
        count(toStore().stream(), n -> new Tally(0, n, 0, 0, 0), tallies);
        count(stored.stream(), n -> new Tally(n, -n, 0, 0, 0), tallies);
        count(rejected.stream().map(Quarantined::arrival), n -> new Tally(0, -n, n, 0, 0), tallies);
        count(toQuarantine().stream().map(Quarantined::arrival), n -> new Tally(0, 0, n, 0, 0), tallies);
        return tallies;
    }

    private static void count(Stream<Arrival> arrivals, LongFunction<Tally> change, Map<String, Tally> tallies) {
        arrivals.map(Arrival::source)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(source -> source, Collectors.counting()))
                .forEach((source, count) -> tallies.merge(source, change.apply(count), Tally::plus));
    }

    /** The messages of one staged batch. */
    public record Batch(BatchId id, List<Arrival> toStore, List<Quarantined> toQuarantine) {
        private Batch without(Map<DeviceId, Erasure> erasures) {
            Predicate<Arrival> kept = arrival -> {
                Erasure erasure = erasures.get(arrival.device());
                return erasure == null || !erasure.covers(id, arrival);
            };
            return new Batch(
                    id,
                    toStore.stream().filter(kept).toList(),
                    toQuarantine.stream()
                            .filter(held -> kept.test(held.arrival()))
                            .toList());
        }
    }
}
