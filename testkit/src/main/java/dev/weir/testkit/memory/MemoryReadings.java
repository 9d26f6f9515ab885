package dev.weir.testkit.memory;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Identity;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.Tally;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The state that the ports of the readings store share. Its monitor stands in for their transactions. */
final class MemoryReadings implements History {
    /** Memory is never restored, so one timeline serves. */
    static final long TIMELINE = 1;

    final MemoryLeases leases = new MemoryLeases(this);
    final NavigableMap<Long, Reading> byPosition = new TreeMap<>();
    // Keyed by the identity with its time truncated, which all matching identities share.
    private final Map<Identity, List<Identity>> identities = new HashMap<>();
    final List<Quarantine.Item> quarantined = new ArrayList<>();
    final Map<DeviceId, Erasure> erasures = new HashMap<>();
    final Map<DeviceId, Long> latestReceivedAtMs = new HashMap<>();
    Tally totals = Tally.ZERO;

    long lastPosition;

    long lastQuarantineNumber;

    Tally storeIfAbsent(List<Arrival> arrivals, long nowMs, Consumer<Arrival> onStored) {
        int stored = 0;
        for (Arrival arrival : arrivals) {
            Identity identity = arrival.message().identity();
            List<Identity> near = identities.computeIfAbsent(identity.cut(), first -> new ArrayList<>(1));
            if (near.stream().noneMatch(identity::matches)) {
                near.add(identity);
                lastPosition++;
                byPosition.put(
                        lastPosition,
                        new Reading(lastPosition, TIMELINE, nowMs, arrival.receivedAtMs(), arrival.message()));
                stored++;
                onStored.accept(arrival);
            }
        }
        return new Tally(stored, arrivals.size() - stored, 0, 0, 0);
    }

    /**
     * Deletes the matching readings up to and including the position, with their deduplication keys, and returns how
     * many.
     */
    int delete(long position, Predicate<Reading> which) {
        List<Reading> doomed = byPosition.headMap(position, true).values().stream()
                .filter(which)
                .toList();
        for (Reading reading : doomed) {
            byPosition.remove(reading.position());
            Identity identity = reading.message().identity();
            identities.computeIfPresent(
                    identity.cut(), (cut, near) -> near.remove(identity) && near.isEmpty() ? null : near);
        }
        return doomed.size();
    }

    @Override
    public synchronized List<Reading> after(long position, PageLimit limit) {
        return limit.take(
                byPosition.tailMap(position, false).values().iterator(),
                reading -> reading.message().size());
    }

    @Override
    public synchronized List<Reading> read(HistoryQuery query, PageLimit limit) {
        Stream<Reading> history = byPosition.values().stream()
                .filter(query::includes)
                .sorted(Comparator.comparing(Reading::historyCursor, query.order()));
        return limit.take(history.iterator(), reading -> reading.message().size());
    }

    @Override
    public synchronized Map<DeviceId, Long> latestReceivedAtMs(Collection<DeviceId> devices) {
        var found = new HashMap<>(latestReceivedAtMs);
        found.keySet().retainAll(Set.copyOf(devices));
        return found;
    }
}
