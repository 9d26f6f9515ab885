package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.AWKWARD_TIMES;
import static dev.weir.testkit.contract.Samples.DAY;
import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static dev.weir.testkit.contract.Samples.keyed;
import static dev.weir.testkit.contract.Samples.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@link History} promises. */
public interface HistoryContract extends StorageFixture {
    @Test
    default void historyIsByDeviceTimeOrElseByReceiptAndSurvivesReopening() {
        assertThat(driver().history(METER)).isEmpty();
        Message clockless = keyed(METER, "no clock");
        Message keyedWithClock = keyed(METER, "clock").withDeviceTime(NOW + 1500);
        driver().store(message(METER, 4), message(METER, 1), message(PUMP, 2), keyedWithClock, message(METER, 3));
        driver().settle(List.of(new Arrival(clockless, NOW + 2000, true)), List.of());
        Entry last = driver().entries(0, Filter.ALL).get(5);

        reopen();

        assertThat(driver().history(METER))
                .containsExactly(message(METER, 1), keyedWithClock, clockless, message(METER, 3), message(METER, 4));
        assertThat(storage().history().read(new HistoryQuery(METER, NOW + 2000, NOW + 2000, null), PageLimit.FULL))
                .containsExactly(new Reading(last.position(), last.timeline(), NOW + 1, NOW + 2000, clockless));
    }

    @Test
    default void aPeriodIncludesBothOfItsEndsAtAnyTime() {
        List<Message> messages = AWKWARD_TIMES.stream()
                .map(timeMs -> Message.timed(METER, "", timeMs, Payload.json("{}")))
                .toList();
        driver().store(messages);

        for (int first = 0; first < messages.size(); first++) {
            int last = Math.min(first + 2, messages.size() - 1);
            assertThat(period(AWKWARD_TIMES.get(first), AWKWARD_TIMES.get(first)))
                    .containsExactly(messages.get(first));
            assertThat(period(AWKWARD_TIMES.get(first), AWKWARD_TIMES.get(last)))
                    .isEqualTo(messages.subList(first, last + 1));
        }
        assertThat(period(NOW + 2, NOW + DAY)).isEmpty();
        assertThat(period(NOW + 1, NOW)).isEmpty();
    }

    @Test
    default void pagesOfHistoryNeitherSkipNorRepeatReadingsOfOneMillisecond() {
        List<Message> messages = Samples.awkwardMessages();
        driver().store(messages);
        List<Message> inOrder = messages.stream()
                .sorted(Comparator.comparing(message -> new Reading(0, 0, 0, NOW, message).historyCursor()))
                .toList();

        for (int items : List.of(1, 7)) {
            assertThat(driver().history(HistoryQuery.all(METER), PageLimit.of(items)))
                    .isEqualTo(inOrder);
        }
        assertThat(storage().history().read(HistoryQuery.all(METER), PageLimit.of(7)))
                .hasSizeBetween(1, 7);
    }

    @Test
    default void readingsOfOneTimeAreInTheOrderOfStoringAndFinerTimesInTheirOwn() {
        List<Message> sameTime = IntStream.range(0, 6)
                .mapToObj(n -> Message.timed(METER, "", NOW, Payload.json("" + n)))
                .toList();
        Message early = sameTime.get(0).withDeviceTime(new DeviceTime(NOW, 100));
        Message late = sameTime.get(0).withDeviceTime(new DeviceTime(NOW, 200));
        driver().store(Samples.joined(List.of(late, early), sameTime));

        assertThat(driver().history(HistoryQuery.all(METER), PageLimit.of(1)))
                .isEqualTo(Samples.joined(sameTime, List.of(early, late)));
    }

    @Test
    default void aCursorOfTheFirstReleaseGoesOnWithWhatItHadNotPassed() {
        List<Message> sameTime = IntStream.range(0, 6)
                .mapToObj(n -> Message.timed(METER, "", NOW, Payload.json("" + n)))
                .toList();
        driver().store(Samples.joined(sameTime, List.of(message(METER, 1))));
        Fingerprint passed =
                sameTime.stream().map(Message::fingerprint).sorted().toList().get(2);
        var query = new HistoryQuery(METER, Long.MIN_VALUE, Long.MAX_VALUE, new HistoryCursor(NOW, 0, 0, passed));

        assertThat(driver().history(query, PageLimit.of(1)))
                .isEqualTo(Samples.joined(
                        sameTime.stream()
                                .filter(message -> message.fingerprint().compareTo(passed) > 0)
                                .toList(),
                        List.of(message(METER, 1))));
    }

    @Test
    default void allReadingsAreReadByPositionThoughTheyHaveLeftTheFeed() {
        Attributes attributes = new Attributes(Map.of("note", "n".repeat(400)));
        List<Message> messages = Samples.messages(METER, 5).stream()
                .map(message -> message.withAttributes(attributes))
                .toList();
        driver().store(messages);
        storage().housekeeping().expire(FeedName.READINGS, 4, Fence.NONE);

        var read = new ArrayList<Reading>();
        List<Reading> page;
        do {
            page = storage()
                    .history()
                    .after(read.isEmpty() ? 0 : read.get(read.size() - 1).position(), new PageLimit(100, 1000));
            assertThat(page).hasSizeLessThanOrEqualTo(2);
        } while (read.addAll(page));
        assertThat(read).extracting(Reading::message).isEqualTo(messages);
    }

    @Test
    default void aQuietDevicesReadingsAreFoundAmongYearsOfAnothers() {
        List<Message> daily = IntStream.range(0, 1200)
                .mapToObj(day -> Message.timed(PUMP, "", NOW - (1200 - day) * DAY, Payload.json("{}")))
                .toList();
        Message old = Message.timed(METER, "", NOW - 1199 * DAY, Payload.json("{}"));
        driver().store(Samples.joined(daily, List.of(message(METER, 0), old)));

        assertThat(driver().history(METER)).containsExactly(old, message(METER, 0));
        assertThat(driver().history(PUMP)).isEqualTo(daily);
    }

    @Test
    default void aPageOfHistoryExceedsItsBytesOnlyToHoldOneReading() {
        List<Message> messages = IntStream.range(0, 8)
                .mapToObj(n -> Samples.sized(METER, n, n == 3 ? 5000 : 400))
                .toList();
        driver().store(messages);
        var limit = new PageLimit(100, 1000);

        assertThat(driver().history(HistoryQuery.all(METER), limit)).isEqualTo(messages);
        assertThat(driver().historyPages(HistoryQuery.all(METER), limit))
                .allMatch(page -> page.size() == 1
                        || page.stream()
                                        .mapToInt(reading ->
                                                reading.message().payload().size())
                                        .sum()
                                <= 1000);
    }

    @Test
    default void idsThatDifferInAnyByteHaveHistoriesOfTheirOwn() {
        driver().store(AWKWARD_IDS.stream().map(id -> message(id, 1)).toList());

        AWKWARD_IDS.forEach(id -> assertThat(driver().history(id)).containsExactly(message(id, 1)));
    }

    @Test
    default void newestFirstIsTheSameHistoryReversedWhereverItsPagesEnd() {
        List<Message> monthly = IntStream.range(1, 60)
                .mapToObj(n -> Message.timed(METER, "", NOW - n * 29L * DAY, Payload.json("{}")))
                .toList();
        List<Message> finer = IntStream.of(300, 100, 200)
                .mapToObj(nanos -> message(METER, 0).withDeviceTime(new DeviceTime(NOW, nanos)))
                .toList();
        driver().store(Samples.joined(Samples.joined(finer, monthly), Samples.awkwardMessages()));

        for (HistoryQuery query :
                List.of(HistoryQuery.all(METER), new HistoryQuery(METER, NOW - 58 * DAY, NOW, null))) {
            var reversed = new ArrayList<>(driver().history(query, PageLimit.FULL));
            Collections.reverse(reversed);
            for (int items : List.of(4, 1000)) {
                assertThat(driver().history(query.newestFirst(), PageLimit.of(items)))
                        .contains(monthly.get(1))
                        .isEqualTo(reversed);
            }
        }
    }

    @Test
    default void aScanVisitsEachReadingOfThePeriodOnceWithItsPayload() {
        List<Message> daily = IntStream.range(1, 800)
                .mapToObj(day -> Message.timed(METER, "", NOW - day * DAY, Payload.json("" + day)))
                .toList();
        List<Message> others = List.of(Samples.sized(METER, 2, 70_000), Samples.sized(METER, 3, 0), message(PUMP, 0));
        driver().store(Samples.joined(Samples.joined(daily, others), Samples.awkwardMessages()));

        for (long lastMs : List.of(NOW, Long.MAX_VALUE)) {
            var visited = new ArrayList<Map.Entry<HistoryCursor, ByteBuffer>>();
            storage()
                    .history()
                    .scan(
                            METER,
                            0,
                            lastMs,
                            (place, payload) -> visited.add(Map.entry(place, ByteBuffer.wrap(payload))));

            visited.sort(Map.Entry.comparingByKey());
            assertThat(visited)
                    .hasSizeGreaterThan(daily.size())
                    .isEqualTo(driver().historyPages(new HistoryQuery(METER, 0, lastMs, null), PageLimit.FULL).stream()
                            .flatMap(List::stream)
                            .map(reading -> Map.entry(
                                    reading.historyCursor(),
                                    ByteBuffer.wrap(reading.message().payload().bytes())))
                            .toList());
        }
    }

    @Test
    default void whatAVisitorThrowsPassesThroughAndIsNoFaultOfTheStore() {
        driver().store(message(METER, 1));
        var thrown = new IllegalArgumentException("not a number");

        assertThatThrownBy(() -> storage().history().scan(METER, 0, Long.MAX_VALUE, (place, payload) -> {
                    throw thrown;
                }))
                .isSameAs(thrown);
        assertThat(storage().problems()).isEmpty();
    }

    @Test
    default void theTimeOfReceiptIsKnownForEachEntryOfLatestButATombstone() {
        DeviceId erased = DeviceId.of("erased");
        driver().settle(List.of(new Arrival(message(METER, 1), NOW - DAY, true)), List.of());
        driver().store(message(erased, 1), message(DeviceId.of("not asked for"), 1));
        storage().latest().publish(storage().latest().readingsAfter(0, 3), 0, NOW, Fence.NONE);
        driver().beginErasure(erased);
        reopen();

        assertThat(storage().history().latestReceivedAtMs(List.of(METER, PUMP, erased)))
                .isEqualTo(Map.of(METER, NOW - DAY));
    }

    private List<Message> period(long firstMs, long lastMs) {
        return driver().history(new HistoryQuery(METER, firstMs, lastMs, null), PageLimit.of(2));
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
