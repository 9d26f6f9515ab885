package dev.weir.application.simulation;

import static dev.weir.application.simulation.Promise.ACKNOWLEDGED_MEANS_COMMITTED;
import static dev.weir.application.simulation.Promise.A_RESEND_IS_STORED_ONCE;
import static dev.weir.application.simulation.Promise.EACH_MESSAGE_ENDS_IN_ONE_PLACE;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.testkit.fault.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Watches what really reaches the store and what devices are told, and holds the two against promises 1 to 3. */
final class Witness {
    private final World world;
    // These count staged messages in place of time, so that no check trusts a clock.
    private final Map<Label, Long> lastStagedAt = new HashMap<>();
    private final Map<Label, Long> lastConfirmedAt = new HashMap<>();
    private final Map<DeviceId, Long> erasureRequestedAt = new HashMap<>();
    private final Map<DeviceId, Long> erasureCommittedAt = new HashMap<>();
    private long lastRequestAt;

    private final Map<Label, Integer> confirmedCommits = new HashMap<>();
    private final Map<Label, Integer> acknowledgements = new LinkedHashMap<>();
    private final Set<Label> dropped = new HashSet<>();

    private long stagedCopies;

    Witness(World world) {
        this.world = world;
    }

    void erasing(DeviceId device, Runnable request) {
        lastRequestAt = stagedCopies;
        world.note("erasing", device);
        request.run();
    }

    /** Requires a request that returns to have taken all that the device had in quarantine. */
    void emptying(DeviceId device, Runnable request) {
        long lastNumber = world.store.quarantine().lastNumber();
        request.run();
        EACH_MESSAGE_ENDS_IN_ONE_PLACE.require(
                world.store.quarantine().read(device, 0, PageLimit.FULL).stream()
                        .allMatch(item -> item.number() > lastNumber),
                () -> device + " still has messages in quarantine");
    }

    void acknowledged(List<Label> labels) {
        labels.forEach(label -> acknowledgements.merge(label, 1, Integer::sum));
        for (Label label : labels) {
            ACKNOWLEDGED_MEANS_COMMITTED.require(
                    acknowledgements.get(label) <= confirmedCommits.getOrDefault(label, 0),
                    () -> label + " was acknowledged without a confirmed commit");
        }
    }

    /** Makes the call take effect. It is confirmed if its caller will learn that it did. */
    Object commit(Fault.Call call, boolean confirmed) {
        if (call.operation().equals("staging.append")) {
            for (Object batch : (List<?>) call.arguments().get(0)) {
                List<Label> labels = Label.allIn(((StagedBatch) batch).packed());
                stagedCopies += labels.size();
                labels.forEach(label -> lastStagedAt.put(label, stagedCopies));
                if (confirmed) {
                    labels.forEach(label -> lastConfirmedAt.put(label, stagedCopies));
                    labels.forEach(label -> confirmedCommits.merge(label, 1, Integer::sum));
                }
            }
        } else if (call.operation().equals("erasures.begin")) {
            var device = (DeviceId) call.arguments().get(0);
            erasureRequestedAt.put(device, lastRequestAt);
            erasureCommittedAt.put(device, stagedCopies);
        } else if (call.operation().equals("quarantine.drop")) {
            quarantined(((Quarantine.Selection) call.arguments().get(0)).device())
                    .forEach(held -> dropped.add(Label.of(held.message())));
        }
        return call.proceed();
    }

    /** Holds at any moment. A batch that is stored and not yet released shows in both places. */
    void checkCounts() {
        long settled = world.store.deduplication().totals().total();
        long backlog = world.store.staging().backlog().messages();
        EACH_MESSAGE_ENDS_IN_ONE_PLACE.require(
                settled <= stagedCopies && stagedCopies <= settled + backlog,
                () -> "%d were staged, but %d are settled and %d wait".formatted(stagedCopies, settled, backlog));
    }

    /** Holds once staging is empty and erasures are swept. */
    void checkWhereabouts(List<DeviceId> devices) {
        checkCounts();
        List<Arrival> kept = new ArrayList<>();
        world.store
                .readings()
                .forEach(reading -> kept.add(new Arrival(reading.message(), reading.receivedAtMs(), true)));
        int stored = kept.size();
        devices.forEach(device -> kept.addAll(quarantined(device)));
        Tally totals = world.store.deduplication().totals();
        EACH_MESSAGE_ENDS_IN_ONE_PLACE.require(
                totals.stored() == stored && totals.quarantined() == kept.size() - stored,
                () -> totals + " does not describe the store");

        Set<Label> found = new HashSet<>();
        for (Arrival arrival : kept) {
            Label label = Label.of(arrival.message());
            found.add(label);
            EACH_MESSAGE_ENDS_IN_ONE_PLACE.require(
                    lastStagedAt.get(label) > erasureRequestedAt.getOrDefault(arrival.device(), 0L),
                    () -> label + " outlived its erasure");
        }
        for (Label label : acknowledgements.keySet()) {
            // A copy that was sent before an erasure and committed late was never acknowledged, and may go with it.
            boolean erased =
                    lastConfirmedAt.get(label) <= erasureCommittedAt.getOrDefault(DeviceId.of(label.device()), 0L);
            EACH_MESSAGE_ENDS_IN_ONE_PLACE.require(
                    found.contains(label) || erased || dropped.contains(label),
                    () -> label + " was acknowledged, and is nowhere");
        }
    }

    /** Holds once each device has sent all that it ever measured, with nothing left to erase or quarantine it. */
    void checkStoredOnce(List<Label> measured) {
        Map<Label, Long> copies = world.store.readings().stream()
                .collect(Collectors.groupingBy(reading -> Label.of(reading.message()), Collectors.counting()));
        for (Label label : measured) {
            long count = copies.getOrDefault(label, 0L);
            A_RESEND_IS_STORED_ONCE.require(count == 1, () -> label + " is stored " + count + " times");
        }
    }

    private List<Arrival> quarantined(DeviceId device) {
        return world.store.quarantine().read(device, 0, PageLimit.FULL).stream()
                .map(item -> item.quarantined().arrival())
                .toList();
    }
}
