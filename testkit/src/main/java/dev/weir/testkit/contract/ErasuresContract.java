package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static dev.weir.testkit.contract.Samples.arrival;
import static dev.weir.testkit.contract.Samples.keyed;
import static dev.weir.testkit.contract.Samples.message;
import static dev.weir.testkit.contract.Samples.messages;
import static dev.weir.testkit.contract.Samples.unknown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.deduplication.Checkpoint;
import dev.weir.domain.deduplication.Settlement;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.erasure.Erasures;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.tally.Tally;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What {@link Erasures} promises. */
public interface ErasuresContract extends StorageFixture {
    @Test
    default void beginningAndEndingAnErasureSupersedeTheCheckpointAndKeepItsBatches() {
        driver().store(message(PUMP, 1));
        Checkpoint before = storage().deduplication().checkpoint();
        Settlement inHand = driver().prepare(List.of(arrival(message(METER, 1))), List.of());

        erasures().begin(METER, NOW);

        assertThat(storage().deduplication().store(inHand)).isEmpty();
        assertThat(storage().deduplication().checkpoint())
                .isEqualTo(new Checkpoint(
                        before.version() + 1, before.settledBatches(), Map.of(METER, new Erasure(METER, NOW, false))));

        driver().sweep(METER);
        assertThat(storage().deduplication().checkpoint().erasures()).containsOnlyKeys(METER);
        erasures().end(new Erasure(METER, NOW, true));
        assertThat(storage().deduplication().checkpoint())
                .isEqualTo(new Checkpoint(before.version() + 2, before.settledBatches(), Map.of()));
    }

    @Test
    default void aSweepRemovesReadingsIdentitiesAndQuarantineAtAnyDeviceTime() {
        List<Message> sent = Samples.joined(Samples.awkwardMessages(), messages(METER, 2500));
        List<Message> others = List.of(message(PUMP, 1), keyed(PUMP, "k"));
        driver().store(Samples.joined(sent, others));
        driver().setAside(unknown(Samples.joined(messages(METER, 1500), List.of(message(PUMP, 2)))));

        driver().erase(METER, NOW);

        assertThat(driver().stored()).isEqualTo(others);
        assertThat(driver().history(METER)).isEmpty();
        assertThat(driver().quarantined(METER)).isEmpty();
        assertThat(driver().totals()).isEqualTo(new Tally(2, 0, 1, sent.size() + 1500L, 0));
        List<Arrival> again = Samples.joined(Samples.awkwardMessages(), others).stream()
                .map(message -> new Arrival(message, NOW + 1, true))
                .toList();
        assertThat(driver().settle(again, List.of())).isEqualTo(new Tally(again.size() - 2, 2, 0, 0, 0));
    }

    @Test
    default void whatADeviceSendsAfterItsErasureBeganIsKept() {
        driver().store(message(METER, 5), keyed(METER, "old"));
        erasures().begin(METER, NOW);
        List<Message> fresh = List.of(message(METER, 1), keyed(METER, "new"));
        List<Arrival> arrivals =
                fresh.stream().map(sent -> new Arrival(sent, NOW + 1, true)).toList();
        driver().settle(arrivals, List.of(unknown(message(METER, 2), NOW + 1)));

        driver().sweep(METER);

        assertThat(driver().stored()).isEqualTo(fresh);
        assertThat(driver().quarantined(METER)).containsExactly(unknown(message(METER, 2), NOW + 1));
        assertThat(driver().settle(arrivals, List.of()).duplicates()).isEqualTo(2);
    }

    @Test
    default void aReleaseLeavesWhatAnErasureCoversForTheSweep() {
        driver().setAside(Samples.joined(unknown(messages(METER, 1500)), List.of(unknown(keyed(METER, "k"), NOW + 1))));
        erasures().begin(METER, NOW);

        assertThat(driver().release(METER, NOW + 1)).isEqualTo(new Tally(1, 0, -1, 0, 0));
        driver().sweep(METER);

        assertThat(driver().stored()).containsExactly(keyed(METER, "k"));
        assertThat(driver().totals()).isEqualTo(new Tally(1, 0, 0, 1500, 0));
    }

    @Test
    default void aMarkerEndsOnlyOnceSweptAndUnlessReplaced() {
        erasures().begin(METER, NOW);
        erasures().begin(PUMP, NOW + 1);
        erasures().end(new Erasure(METER, NOW, false));
        assertThat(erasures().pending())
                .containsExactly(new Erasure(METER, NOW, false), new Erasure(PUMP, NOW + 1, false));
        driver().sweep(METER);
        driver().settle(List.of(new Arrival(message(METER, 1), NOW + 1, true)), List.of());

        driver().erase(METER, NOW + 2);
        erasures().end(new Erasure(METER, NOW, true));

        assertThat(driver().stored()).isEmpty();
        assertThat(erasures().pending())
                .containsExactly(new Erasure(PUMP, NOW + 1, false), new Erasure(METER, NOW + 2, true));
    }

    @Test
    default void eachStepOfAnErasureMayBeRepeated() {
        driver().store(message(METER, 1));
        erasures().begin(METER, NOW);
        driver().erase(METER, NOW);
        driver().settle(List.of(new Arrival(message(METER, 2), NOW + 1, true)), List.of());

        erasures().sweep(METER);
        erasures().end(new Erasure(METER, NOW, true));
        erasures().end(new Erasure(METER, NOW, true));
        erasures().sweep(METER);

        assertThat(erasures().pending()).isEmpty();
        assertThat(driver().stored()).containsExactly(message(METER, 2));
        assertThat(driver().totals()).isEqualTo(new Tally(1, 0, 0, 1, 0));
    }

    @Test
    default void anErasureGoesOnAfterReopeningWithTwoSweepersAtOnce() {
        driver().store(messages(METER, 2500));
        erasures().begin(METER, NOW);
        erasures().sweep(METER);
        erasures().begin(PUMP, NOW + 1);
        List<Erasure> pending = erasures().pending();

        reopen();

        assertThat(erasures().pending()).hasSize(2).isEqualTo(pending);
        Race.run(2, sweeper -> driver().sweep(METER));
        assertThat(driver().stored()).isEmpty();
        assertThat(driver().totals()).isEqualTo(new Tally(0, 0, 0, 2500, 0));
    }

    @Test
    default void anErasureSparesIdsThatDifferInAnyByte() {
        List<Message> messages = AWKWARD_IDS.stream().map(id -> keyed(id, "k")).toList();
        driver().settle(messages.stream().map(Samples::arrival).toList(), unknown(messages));
        Set<DeviceId> erased = Set.of(DeviceId.of("aaa"), DeviceId.of("a%"), DeviceId.of("📡"));

        erased.forEach(id -> driver().erase(id, NOW));

        assertThat(storage().deduplication().checkpoint().erasures().keySet()).isEqualTo(erased);
        assertThat(driver().stored())
                .isEqualTo(messages.stream()
                        .filter(message -> !erased.contains(message.device()))
                        .toList());
        assertThat(driver().totals().erased()).isEqualTo(6);
    }

    private Erasures erasures() {
        return storage().erasures();
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
