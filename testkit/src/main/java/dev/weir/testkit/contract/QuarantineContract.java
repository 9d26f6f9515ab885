package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.AWKWARD_TEXT;
import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static dev.weir.testkit.contract.Samples.message;
import static dev.weir.testkit.contract.Samples.messages;
import static dev.weir.testkit.contract.Samples.unknown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Origin;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@link Quarantine} promises. */
public interface QuarantineContract extends StorageFixture {
    @Test
    default void quarantinedMessagesSurviveReopeningExactAndAreReleasedExact() {
        List<Message> messages = Samples.awkwardMessages();
        var held = new ArrayList<Quarantined>();
        QuarantineReason[] reasons = QuarantineReason.values();
        for (int i = 0; i < messages.size(); i++) {
            String text = i % 2 == 0 ? AWKWARD_TEXT : "📡".repeat(Quarantined.MAX_DETAIL_CHARS);
            var arrival = new Arrival(
                    messages.get(i).withDefect(i % 3 == 0 ? text : null),
                    NOW + i,
                    new Origin(i % 5 == 0, i % 2 == 0 ? null : "lora", i % 4 == 1));
            held.add(new Quarantined(arrival, reasons[i % reasons.length], text));
        }
        driver().setAside(held);

        reopen();

        assertThat(driver().quarantined(METER)).isEqualTo(held);
        assertThat(driver().stored()).isEmpty();
        driver().release(METER);
        assertThat(driver().entries(0, Filter.ALL).stream().map(Entry::content))
                .containsExactlyElementsOf(IntStream.range(0, messages.size())
                        .mapToObj(i -> new Content.OfReading(messages.get(i), NOW + i))
                        .toList());
    }

    @Test
    default void quarantineIsListedByDeviceThenByTheReasonsName() {
        assertThat(storage().quarantine().list(null, 10)).isEmpty();
        driver().setAside(List.of(
                unknown(message(PUMP, 1), NOW),
                unknown(message(METER, 1), NOW + 5),
                new Quarantined(Samples.arrival(message(METER, 2)), QuarantineReason.UNDECODABLE, "bad"),
                unknown(message(METER, 1), NOW + 9)));
        driver().setAside(List.of(unknown(message(METER, 3), NOW + 2)));

        assertThat(storage().quarantine().list(null, 1))
                .containsExactly(
                        new Quarantine.Group(METER, QuarantineReason.UNDECODABLE, "bad", 1, NOW, NOW, 3),
                        new Quarantine.Group(
                                METER, QuarantineReason.UNKNOWN_DEVICE, "not registered", 3, NOW + 2, NOW + 9, 5));
        assertThat(storage().quarantine().list(METER, 10))
                .containsExactly(
                        new Quarantine.Group(PUMP, QuarantineReason.UNKNOWN_DEVICE, "not registered", 1, NOW, NOW, 1));
        assertThat(storage().quarantine().list(PUMP, 10)).isEmpty();
    }

    @Test
    default void idsThatDifferInAnyByteHaveQuarantinesOfTheirOwn() {
        driver().setAside(unknown(AWKWARD_IDS.stream().map(id -> message(id, 1)).toList()));

        assertThat(storage().quarantine().list(null, 100))
                .extracting(Quarantine.Group::device)
                .isEqualTo(AWKWARD_IDS.stream().sorted().toList());
        AWKWARD_IDS.forEach(id -> assertThat(driver().quarantined(id)).containsExactly(unknown(message(id, 1), NOW)));
        assertThat(driver().release(DeviceId.of("aaa")).stored()).isOne();
        assertThat(driver().drop(DeviceId.of("7"))).isOne();
    }

    @Test
    default void aPageOfQuarantineExceedsItsBytesOnlyToHoldOneMessage() {
        List<Quarantined> held = unknown(IntStream.range(0, 8)
                .mapToObj(n -> Samples.sized(METER, n, n == 3 ? 4 * Samples.MIB : 400))
                .toList());
        driver().setAside(held);

        List<List<Quarantine.Item>> pages = driver().quarantinePages(METER, new PageLimit(100, 1000));

        assertThat(pages.stream().flatMap(List::stream).map(Quarantine.Item::quarantined))
                .containsExactlyElementsOf(held);
        assertThat(pages)
                .allMatch(page -> page.size() == 1
                        || (page.size() == 2
                                && page.stream()
                                        .noneMatch(item -> item.quarantined().equals(held.get(3)))));
        assertThat(storage().quarantine().read(METER, 0, PageLimit.of(1))).hasSize(1);
    }

    @Test
    default void releasingStoresWhatIsAbsentOldestFirstAndMayBeRepeated() {
        List<Message> messages = messages(METER, 2500);
        driver().store(messages.get(0));
        driver().setAside(unknown(Samples.joined(messages, List.of(messages.get(1), message(PUMP, 1)))));
        var earlier =
                new Quarantine.Selection(METER, null, storage().quarantine().lastNumber());
        driver().setAside(List.of(unknown(message(METER, -1), NOW + 1)));

        assertThat(driver().release(earlier)).isEqualTo(new Tally(2499, 2, -2501, 0, 0));
        assertThat(driver().release(earlier)).isEqualTo(Tally.ZERO);

        assertThat(driver().stored()).isEqualTo(messages);
        assertThat(driver().quarantined(METER)).containsExactly(unknown(message(METER, -1), NOW + 1));
        assertThat(driver().totals()).isEqualTo(new Tally(2500, 2, 2, 0, 0));
        assertThat(driver().store(messages.get(7)).duplicates()).isOne();
    }

    @Test
    default void droppingDeletesOnlyAndLeavesNoIdentityBehind() {
        driver().setAside(unknown(Samples.joined(messages(METER, 2500), List.of(message(PUMP, 1)))));
        var earlier =
                new Quarantine.Selection(METER, null, storage().quarantine().lastNumber());
        driver().setAside(List.of(unknown(message(METER, -1), NOW + 1)));

        assertThat(driver().drop(earlier)).isEqualTo(2500);
        assertThat(driver().drop(earlier)).isZero();

        assertThat(driver().quarantined(METER)).containsExactly(unknown(message(METER, -1), NOW + 1));
        assertThat(driver().totals()).isEqualTo(new Tally(0, 0, 2, 0, 2500));
        assertThat(driver().store(message(METER, 1)).stored()).isOne();
    }

    @Test
    default void oneReasonsMessagesAreDroppedOrReleasedAloneAndTheirBytesAreCountedOut() {
        var undecodable =
                new Quarantined(Samples.arrival(Samples.sized(METER, 1, 5000)), QuarantineReason.UNDECODABLE, "bad");
        Quarantined stranger = unknown(Samples.sized(METER, 2, 300), NOW);
        driver().setAside(List.of(stranger, undecodable, stranger));
        assertThat(storage().quarantine().bytes()).isBetween(5600L, 6000L);

        assertThat(driver().drop(new Quarantine.Selection(METER, QuarantineReason.UNDECODABLE, Long.MAX_VALUE)))
                .isOne();
        assertThat(driver().release(new Quarantine.Selection(METER, QuarantineReason.DAMAGED, Long.MAX_VALUE)))
                .isEqualTo(Tally.ZERO);
        assertThat(driver().quarantined(METER)).containsExactly(stranger, stranger);
        assertThat(storage().quarantine().bytes()).isBetween(600L, 1000L);

        driver().release(METER);
        assertThat(storage().quarantine().bytes()).isZero();
    }

    @Test
    default void aReleaseStoresThePayloadThatItIsGivenAndOnlyWhileItsMessageIsThere() {
        Message sent = message(METER, 1);
        driver().setAside(unknown(List.of(sent, message(METER, 2))));
        List<Quarantine.Item> items = storage().quarantine().read(METER, 0, PageLimit.FULL);
        Message decoded = sent.decodedAs(Payload.json("\"decoded\""));
        var first = new TreeMap<>(Map.of(items.get(0).number(), Samples.arrival(decoded)));
        var second = new TreeMap<>(Map.of(items.get(1).number(), Samples.arrival(message(METER, 2))));

        assertThat(storage().quarantine().release(METER, first, NOW)).isEqualTo(new Tally(1, 0, -1, 0, 0));
        driver().drop(METER);
        assertThat(storage().quarantine().release(METER, second, NOW)).isEqualTo(Tally.ZERO);

        assertThat(driver().stored()).containsExactly(decoded);
        assertThat(driver().store(sent).duplicates()).isOne();
    }

    @Test
    default void changingAReasonKeepsTheMessageAndItsNumber() {
        List<Quarantined> held = unknown(messages(METER, 2));
        driver().setAside(held);
        List<Quarantine.Item> items = storage().quarantine().read(METER, 0, PageLimit.FULL);
        var rejected = new Quarantined(held.get(0).arrival(), QuarantineReason.REJECTED, "too hot");
        var changed = new Quarantine.Item(items.get(0).number(), rejected);

        storage().quarantine().changeReasons(List.of(changed, new Quarantine.Item(Long.MAX_VALUE, rejected)));

        assertThat(storage().quarantine().read(METER, 0, PageLimit.FULL)).containsExactly(changed, items.get(1));
    }

    @Test
    default void aQuarantineNumberIsNotUsedAgainAfterItsMessageHasGone() {
        driver().setAside(unknown(messages(METER, 1)));
        long first =
                storage().quarantine().read(METER, 0, PageLimit.FULL).get(0).number();
        driver().drop(METER);

        driver().setAside(unknown(messages(METER, 1)));

        assertThat(storage().quarantine().read(METER, first, PageLimit.FULL)).hasSize(1);
    }

    @Test
    default void releasesRacingEachOtherAndASettlerStoreEachMessageOnce() {
        var all = new ArrayList<Message>();
        Interleaving.each(race -> {
            DeviceId device = DeviceId.of("meter-" + race.round());
            List<Message> messages = messages(device, 50);
            all.addAll(messages);
            driver().setAside(unknown(messages));

            race.run(
                    () -> driver().release(device),
                    () -> driver().release(device),
                    () -> driver().release(device),
                    () -> driver().store(messages));

            assertThat(driver().stored()).containsExactlyInAnyOrderElementsOf(all);
            assertThat(driver().totals()).isEqualTo(new Tally(all.size(), all.size(), 0, 0, 0));
        });
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
