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

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.Watermark;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What {@link Erasures} promises. */
public interface ErasuresContract extends StorageFixture {
    @Test
    default void aSettlementLeavesOutWhatAnErasureCoversThoughItWasPreparedBefore() {
        Settlement inHand = driver().prepare(
                        List.of(arrival(message(METER, 1)), arrival(message(PUMP, 1))),
                        List.of(unknown(message(METER, 2), NOW)));

        driver().erase(METER);

        assertThat(storage().deduplication().store(inHand, Fence.NONE)).contains(new Tally(1, 0, 0, 2, 0));
        assertThat(driver().stored()).containsExactly(message(PUMP, 1));
        assertThat(driver().quarantined(METER)).isEmpty();
    }

    @Test
    default void aMarkerIsKeptExactAndGoesOnCoveringWhatTheOneThatItReplacesDid() {
        driver().store(message(METER, 1));
        erasures().begin(METER, new Watermark(Map.of(1L, 9L, -2L, 5L)), 3, NOW + 1);
        erasures().begin(METER, new Watermark(Map.of(1L, 8L, 3L, 1L)), 4, NOW);
        erasures().begin(PUMP, new Watermark(Map.of()), 0, NOW);
        reopen();

        long position = storage().feeds().describe(FeedName.READINGS).lastPosition();
        assertThat(erasures().pending().values())
                .containsExactlyInAnyOrder(
                        new Erasure(METER, NOW, new Watermark(Map.of(1L, 9L, -2L, 5L, 3L, 1L)), position, 4, false),
                        new Erasure(PUMP, NOW, new Watermark(Map.of()), position, 0, false));
    }

    @Test
    default void aResendAfterAnErasureBeganIsNewDataAndNoDuplicateOfWhatIsAboutToGo() {
        List<Message> resent = List.of(message(METER, 11_999), keyed(METER, "k"));
        driver().store(Samples.joined(messages(METER, 11_999), resent));
        driver().beginErasure(METER);

        assertThat(driver().store(resent)).isEqualTo(new Tally(2, 0, 0, 0, 0));

        driver().sweep(METER);
        assertThat(driver().stored()).isEqualTo(resent);
    }

    @Test
    default void aSweepRemovesReadingsIdentitiesAndQuarantineAtAnyDeviceTime() {
        List<Message> sent = Samples.joined(Samples.awkwardMessages(), messages(METER, 2500));
        List<Message> others = List.of(message(PUMP, 1), keyed(PUMP, "k"));
        driver().store(Samples.joined(sent, others));
        driver().setAside(unknown(Samples.joined(messages(METER, 1500), List.of(message(PUMP, 2)))));

        driver().erase(METER);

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
        driver().beginErasure(METER);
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
        driver().setAside(unknown(messages(METER, 1500)));
        driver().beginErasure(METER);

        driver().setAside(List.of(unknown(keyed(METER, "k"), NOW - 1)));
        assertThat(driver().release(METER)).isEqualTo(new Tally(1, 0, -1, 0, 0));
        driver().sweep(METER);

        assertThat(driver().stored()).containsExactly(keyed(METER, "k"));
        assertThat(driver().totals()).isEqualTo(new Tally(1, 0, 0, 1500, 0));
    }

    @Test
    default void aMarkerEndsOnlyOnceSweptAndUnlessReplaced() {
        Erasure first = driver().beginErasure(METER);
        Erasure other = driver().beginErasure(PUMP);
        erasures().end(first, Fence.NONE);
        assertThat(erasures().pending()).isEqualTo(Map.of(METER, first, PUMP, other));

        driver().sweep(METER);
        driver().store(message(METER, 1));
        Erasure second = driver().erase(METER);
        erasures().end(first.afterSweep(), Fence.NONE);

        assertThat(driver().stored()).isEmpty();
        assertThat(erasures().pending()).isEqualTo(Map.of(METER, second, PUMP, other));
    }

    @Test
    default void eachStepOfAnErasureMayBeRepeated() {
        driver().store(message(METER, 1));
        driver().beginErasure(METER);
        Erasure erasure = driver().erase(METER);
        driver().settle(List.of(new Arrival(message(METER, 2), NOW + 1, true)), List.of());

        erasures().sweep(METER, Fence.NONE);
        erasures().end(erasure, Fence.NONE);
        erasures().end(erasure, Fence.NONE);
        erasures().sweep(METER, Fence.NONE);

        assertThat(erasures().pending()).isEmpty();
        assertThat(driver().stored()).containsExactly(message(METER, 2));
        assertThat(driver().totals()).isEqualTo(new Tally(1, 0, 0, 1, 0));
    }

    @Test
    default void anErasureGoesOnAfterReopeningWithTwoSweepersAtOnce() {
        driver().store(messages(METER, 2500));
        driver().beginErasure(METER);
        erasures().sweep(METER, Fence.NONE);
        driver().beginErasure(PUMP);
        Map<DeviceId, Erasure> pending = erasures().pending();

        reopen();

        assertThat(erasures().pending()).hasSize(2).isEqualTo(pending);
        Race.run(2, sweeper -> driver().sweep(METER));
        assertThat(driver().stored()).isEmpty();
        assertThat(driver().totals()).isEqualTo(new Tally(0, 0, 0, 2500, 0));
    }

    @Test
    default void sweepersThatOverlapCountEachReadingOnce() {
        Interleaving.each(race -> {
            DeviceId device = DeviceId.of("meter-" + race.round());
            driver().store(messages(device, 5));
            driver().beginErasure(device);

            race.run(() -> erasures().sweep(device, Fence.NONE), () -> driver().sweep(device));

            assertThat(driver().stored()).isEmpty();
            assertThat(driver().totals()).isEqualTo(new Tally(0, 0, 0, 5L * (race.round() + 1), 0));
        });
    }

    @Test
    default void anErasureSparesIdsThatDifferInAnyByte() {
        List<Message> messages = AWKWARD_IDS.stream().map(id -> keyed(id, "k")).toList();
        driver().settle(messages.stream().map(Samples::arrival).toList(), unknown(messages));
        Set<DeviceId> erased = Set.of(DeviceId.of("aaa"), DeviceId.of("a%"), DeviceId.of("📡"));

        erased.forEach(id -> driver().erase(id));

        assertThat(erasures().pending().keySet()).isEqualTo(erased);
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
