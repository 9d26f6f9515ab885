package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static dev.weir.testkit.contract.Samples.arrival;
import static dev.weir.testkit.contract.Samples.keyed;
import static dev.weir.testkit.contract.Samples.message;
import static dev.weir.testkit.contract.Samples.unknown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Origin;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Checkpoint;
import dev.weir.domain.reading.Deduplication;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.BatchId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@link Deduplication} promises. */
public interface DeduplicationContract extends StorageFixture {
    @Test
    default void aSettlementStoresCountsAndMovesTheCheckpointAsOne() {
        Checkpoint first = storage().deduplication().checkpoint();
        assertThat(first.settledBatches()).isEmpty();
        assertThat(driver().totals()).isEqualTo(Tally.ZERO);
        Set<BatchId> batches =
                LongStream.range(-1500, 1500).mapToObj(n -> new BatchId(n, -n)).collect(Collectors.toSet());
        List<Arrival> arrivals =
                Stream.of(2, 1, 2).map(n -> arrival(message(METER, n))).toList();
        List<Settlement.Batch> parts = batches.stream()
                .map(id -> id.sequence() == 0
                        ? new Settlement.Batch(id, arrivals, List.of(unknown(message(PUMP, 1), NOW)))
                        : new Settlement.Batch(id, List.of(), List.of()))
                .toList();
        var settlement = new Settlement(first.version(), parts, NOW);

        assertThat(storage().deduplication().store(settlement, Fence.NONE)).contains(new Tally(2, 1, 1, 0, 0));

        assertThat(storage().deduplication().checkpoint()).isEqualTo(first.after(batches));
        assertThat(driver().totals()).isEqualTo(new Tally(2, 1, 1, 0, 0));
        assertThat(driver().stored()).containsExactly(message(METER, 2), message(METER, 1));

        Settlement empty = driver().prepare(List.of(), List.of());
        assertThat(storage().deduplication().store(empty, Fence.NONE)).contains(Tally.ZERO);
        assertThat(storage().deduplication().checkpoint())
                .isEqualTo(first.after(batches).after(empty.batchIds()));
    }

    @Test
    default void aSettlementThatIsRepeatedOrOvertakenChangesNothing() {
        Settlement overtaken =
                driver().prepare(List.of(arrival(message(METER, 1))), List.of(unknown(message(PUMP, 1), NOW)));
        Settlement winner =
                driver().prepare(List.of(arrival(message(METER, 2))), List.of(unknown(message(PUMP, 2), NOW)));
        assertThat(storage().deduplication().store(winner, Fence.NONE)).isPresent();
        Checkpoint checkpoint = storage().deduplication().checkpoint();

        assertThat(storage().deduplication().store(winner, Fence.NONE)).isEmpty();
        assertThat(storage().deduplication().store(overtaken, Fence.NONE)).isEmpty();

        assertThat(storage().deduplication().checkpoint()).isEqualTo(checkpoint);
        assertThat(driver().totals()).isEqualTo(new Tally(1, 0, 1, 0, 0));
        assertThat(driver().stored()).containsExactly(message(METER, 2));
        assertThat(driver().quarantined(PUMP)).isEqualTo(winner.toQuarantine());
        assertThat(driver().store(message(METER, 1)).stored()).isOne();
    }

    @Test
    default void timedMessagesAreTheSameOnlyWhenDeviceTimeIdAndPayloadAllMatch() {
        Payload a = Payload.json("\"A\"");
        List<Message> different = List.of(
                Message.timed(METER, "0", NOW, a),
                Message.timed(PUMP, "0", NOW, a),
                Message.timed(METER, "1", NOW, a),
                Message.timed(METER, "0", NOW + 1, a),
                Message.timed(METER, "0", NOW, Payload.json("\"B\"")),
                Message.keyed(METER, "0", a).withDeviceTime(NOW));

        different.forEach(
                message -> assertThat(driver().store(message).stored()).isOne());

        assertThat(driver().store(different)).isEqualTo(new Tally(0, 6, 0, 0, 0));
        assertThat(driver().stored()).isEqualTo(different);
    }

    @Test
    default void timesWithinOneMillisecondAreToldApartAndKept() {
        List<Message> messages = IntStream.of(0, 100_000, 350_000, 999_999)
                .mapToObj(nanos -> at(METER, nanos))
                .toList();
        Message keyed = keyed(METER, "k").withDeviceTime(new DeviceTime(NOW, 7));

        assertThat(driver().store(messages).stored()).isEqualTo(4);
        assertThat(driver().store(messages).duplicates()).isEqualTo(4);
        driver().store(keyed);
        assertThat(driver().stored()).isEqualTo(Samples.joined(messages, List.of(keyed)));
    }

    @Test
    default void aCutTimeMatchesAnyInItsMillisecondWhicheverComesFirst() {
        DeviceId valve = DeviceId.of("valve");
        List<Message> first = List.of(at(METER, DeviceTime.CUT), at(PUMP, 350_000), at(valve, DeviceTime.CUT));
        assertThat(driver().store(Samples.joined(first, List.of(at(valve, 5))))).isEqualTo(new Tally(3, 1, 0, 0, 0));

        assertThat(driver().store(at(METER, 350_000), at(METER, 0)).duplicates())
                .isEqualTo(2);
        assertThat(driver().store(at(PUMP, DeviceTime.CUT)).duplicates()).isOne();
        assertThat(driver().store(at(PUMP, 600_000)).stored()).isOne();
    }

    @Test
    default void eachSourcesMessagesAreCountedAndThoseWithoutAnIdentityAreEachStored() {
        var lora = new Origin(false, "lora", true);
        Message first = Message.unidentified(METER, new Fingerprint(0, 1), Payload.json("21.5"));
        Message second = Message.unidentified(METER, new Fingerprint(0, 2), Payload.json("21.5"));
        driver().store(message(METER, 1));
        List<Arrival> sent = Stream.of(first, message(METER, 1), second, keyed(METER, "k"), keyed(METER, "k"), first)
                .map(message -> new Arrival(message, NOW, lora))
                .toList();
        var unmapped = new Quarantined(
                new Arrival(second, NOW, new Origin(false, "Lora", true)), QuarantineReason.UNMAPPED, "no time");

        driver().settle(Samples.joined(List.of(arrival(message(PUMP, 1))), sent), List.of(unmapped));
        driver().settle(List.of(new Arrival(message(METER, 2), NOW, lora)), List.of());
        reopen();

        assertThat(storage().deduplication().totalsBySource())
                .isEqualTo(Map.of("lora", new Tally(4, 3, 0, 0, 0), "Lora", new Tally(0, 0, 1, 0, 0)));
        assertThat(driver().stored()).contains(first, second);
    }

    private static Message at(DeviceId device, int nanos) {
        return Message.timed(device, "", new DeviceTime(NOW, nanos), Payload.json("0"));
    }

    @Test
    default void aKeyedRetryIsADuplicateWhateverTimeItCarriesAndTheFirstCopyIsKept() {
        Message first = keyed(METER, "a").withDeviceTime(NOW);
        Message clockless = keyed(METER, "b");
        assertThat(driver().store(first, first.withDeviceTime(NOW + 1), clockless))
                .isEqualTo(new Tally(2, 1, 0, 0, 0));
        long yearsLater = NOW + 1000 * Samples.DAY;
        Message otherPayload = Message.keyed(METER, "a", Payload.json("1"));
        List<Arrival> later = Stream.of(
                        first.withDeviceTime(yearsLater),
                        keyed(METER, "a"),
                        clockless,
                        clockless.withDeviceTime(NOW).decodedAs(Payload.json("2")),
                        otherPayload,
                        keyed(PUMP, "a"))
                .map(message -> new Arrival(message, yearsLater, true))
                .toList();

        assertThat(driver().settle(later, List.of())).isEqualTo(new Tally(2, 4, 0, 0, 0));

        assertThat(driver().stored()).containsExactly(first, clockless, otherPayload, keyed(PUMP, "a"));
    }

    @Test
    default void idsThatDifferInAnyByteDoNotShareIdentities() {
        List<Message> messages = AWKWARD_IDS.stream()
                .flatMap(id -> Stream.of(message(id, 1), keyed(id, "k")))
                .toList();
        driver().store(messages.subList(0, 2));

        assertThat(driver().store(messages)).isEqualTo(new Tally(messages.size() - 2, 2, 0, 0, 0));
        assertThat(driver().store(messages)).isEqualTo(new Tally(0, messages.size(), 0, 0, 0));
        assertThat(driver().stored()).isEqualTo(messages);
    }

    @Test
    default void awkwardTimesIdsAndPayloadsAreStoredExactAndRecognisedAgain() {
        List<Message> messages =
                Samples.joined(Samples.awkwardMessages(), List.of(Samples.sized(METER, 0, 4 * Samples.MIB)));

        assertThat(driver().store(messages)).isEqualTo(new Tally(messages.size(), 0, 0, 0, 0));
        assertThat(driver().store(messages)).isEqualTo(new Tally(0, messages.size(), 0, 0, 0));
        assertThat(driver().stored()).isEqualTo(messages);
    }

    @Test
    default void thousandsOfMessagesAreNumberedInTheOrderGiven() {
        var messages = new ArrayList<Message>();
        for (int n = 0; n < 3000; n++) {
            DeviceId device = DeviceId.of("meter-" + n % 70);
            messages.add(n % 3 == 0 ? keyed(device, "key " + n) : message(device, 100 * n));
        }
        Collections.shuffle(messages, new Random(1));
        driver().store(messages.subList(0, 1200));

        assertThat(driver().store(messages)).isEqualTo(new Tally(1800, 1200, 0, 0, 0));
        assertThat(driver().stored()).isEqualTo(messages);
    }

    @Test
    default void identitiesTotalsAndTheCheckpointSurviveReopening() {
        driver().store(message(METER, 1), keyed(METER, "k"), message(METER, 1));
        Checkpoint checkpoint = storage().deduplication().checkpoint();

        reopen();

        assertThat(storage().deduplication().checkpoint()).isEqualTo(checkpoint);
        driver().store(message(METER, 0), message(METER, 1), keyed(METER, "k"));
        assertThat(driver().totals()).isEqualTo(new Tally(3, 3, 0, 0, 0));
        assertThat(driver().stored()).containsExactly(message(METER, 1), keyed(METER, "k"), message(METER, 0));
    }

    @Test
    default void ofSettlersThatRaceOnOneCheckpointExactlyOneStores() {
        Interleaving.each(race -> {
            var settlements = new ArrayList<Settlement>();
            for (int settler = 0; settler < 4; settler++) {
                Message message = message(METER, 4 * race.round() + settler);
                settlements.add(driver().prepare(Pause.in(List.of(arrival(message))), List.of()));
            }
            var winners = new ConcurrentLinkedQueue<Settlement>();

            race.run(
                    4,
                    settler -> storage()
                            .deduplication()
                            .store(settlements.get(settler), Fence.NONE)
                            .ifPresent(tally -> winners.add(settlements.get(settler))));

            assertThat(winners).hasSize(1);
            assertThat(storage().deduplication().checkpoint().settledBatches())
                    .isEqualTo(winners.element().batchIds());
            assertThat(driver().totals()).isEqualTo(new Tally(race.round() + 1, 0, 0, 0, 0));
            assertThat(driver().stored()).hasSize(race.round() + 1);
        });
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
