package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static dev.weir.testkit.contract.Samples.arrival;
import static dev.weir.testkit.contract.Samples.keyed;
import static dev.weir.testkit.contract.Samples.message;
import static dev.weir.testkit.contract.Samples.messages;
import static dev.weir.testkit.contract.Samples.unknown;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.LatestCandidate;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.Watermark;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@link Erasures#beginPeriod} promises, also of the latest feed. */
public interface PeriodErasureContract extends StorageFixture {

    @Test
    default void aPeriodsSweepTakesItsReadingsKeysAndQuarantineAndNothingBeside() {
        Message keyedWithin = keyed(METER, "within").withDeviceTime(NOW + 5000);
        List<Message> others = List.of(keyed(METER, "received before"), message(PUMP, 5));
        driver().store(Samples.joined(Samples.joined(messages(METER, 2500), List.of(keyedWithin)), others));
        driver().setAside(
                        unknown(List.of(message(METER, 0), message(METER, 1), message(METER, 2499), message(PUMP, 1))));

        beginPeriod(1, 2498);
        reopen();
        driver().sweep(METER);

        assertThat(driver().stored())
                .isEqualTo(Samples.joined(List.of(message(METER, 0), message(METER, 2499)), others));
        assertThat(driver().history(METER)).containsExactly(message(METER, 0), others.get(0), message(METER, 2499));
        assertThat(driver().quarantined(METER)).isEqualTo(unknown(List.of(message(METER, 0), message(METER, 2499))));
        assertThat(driver().totals()).isEqualTo(new Tally(4, 0, 3, 2500, 0));
        assertThat(driver().store(message(METER, 0), message(METER, 1200), keyedWithin))
                .isEqualTo(new Tally(2, 1, 0, 0, 0));
        assertThat(driver().history(METER)).contains(message(METER, 1200), keyedWithin);
    }

    @Test
    default void aPeriodTakesWhatWasStagedAndKeepsWhatComesLater() {
        driver().store(message(METER, 2));
        Settlement inHand =
                driver().prepare(List.of(arrival(message(METER, 1)), arrival(message(METER, 4))), List.of());

        storage().erasures().beginPeriod(METER, NOW, NOW + 3000, Watermark.of(inHand.batchIds()), NOW);

        assertThat(storage().deduplication().store(inHand, Fence.NONE)).contains(new Tally(1, 0, 0, 1, 0));
        assertThat(driver().store(message(METER, 2))).isEqualTo(new Tally(1, 0, 0, 0, 0));
        driver().sweep(METER);
        assertThat(driver().history(METER)).containsExactly(message(METER, 2), message(METER, 4));
    }

    @Test
    default void periodsAndAnErasureShareOneMarkerWhichEndsOnlyWithTheLast() {
        driver().store(messages(METER, 6));
        beginPeriod(1, 1);
        driver().sweep(METER);
        Erasure first = marker();
        beginPeriod(3, 4);
        driver().sweep(METER);

        storage().erasures().end(first, Fence.NONE);

        assertThat(marker().periods()).extracting(Erasure.Period::firstMs).containsExactly(NOW + 1000, NOW + 3000);
        assertThat(marker().removesDevice()).isFalse();
        assertThat(driver().history(METER)).containsExactly(message(METER, 0), message(METER, 2), message(METER, 5));

        driver().beginErasure(METER);
        beginPeriod(0, 0);
        driver().sweep(METER);

        assertThat(marker().removesDevice()).isTrue();
        assertThat(driver().history(METER)).isEmpty();
        storage().erasures().end(marker(), Fence.NONE);
        beginPeriod(0, 0);
        assertThat(marker().periods()).hasSize(1);
    }

    @Test
    default void latestGoesBackToTheNewestReadingThatStaysAndThenToATombstone() {
        driver().store(message(METER, 3), message(METER, 1), message(METER, 2));
        publishAll();
        long position = storage().feeds().describe(FeedName.LATEST).lastPosition();

        beginPeriod(1, 1);
        assertThat(storage().feeds().describe(FeedName.LATEST).lastPosition()).isEqualTo(position);

        beginPeriod(3, 9);
        assertThat(driver().contents(FeedName.LATEST)).containsExactly(entryOf(message(METER, 2)));
        assertThat(storage().feeds().describe(FeedName.LATEST).lastPosition()).isEqualTo(position + 1);

        beginPeriod(2, 2);
        assertThat(driver().contents(FeedName.LATEST)).singleElement().isInstanceOf(Content.Erased.class);

        driver().sweep(METER);
        driver().store(message(METER, 0));
        publishAll();
        assertThat(driver().contents(FeedName.LATEST)).containsExactly(entryOf(message(METER, 0)));
    }

    @Test
    default void readingsOfAWrongClockDoNotBecomeTheLatestWhenTheNewestGoes() {
        List<Message> tenYearsAhead = IntStream.range(0, 250)
                .mapToObj(n -> message(METER, 315_360_000 + n))
                .toList();
        driver().store(Samples.joined(List.of(message(METER, 1), message(METER, 2)), tenYearsAhead));
        publishAll();

        beginPeriod(2, 2);

        assertThat(driver().contents(FeedName.LATEST)).containsExactly(entryOf(message(METER, 1)));
    }

    @Test
    default void aRoundInHandNeitherBringsAnErasedReadingBackNorLosesTheOneThatItBeat() {
        driver().store(message(METER, 1));
        publishAll();
        driver().store(message(METER, 2), message(METER, 3));
        LatestCandidate winner = storage().latest().readingsAfter(0, 3).get(2);

        beginPeriod(3, 3);
        storage().latest().publish(List.of(winner), winner.position(), NOW, Fence.NONE);

        assertThat(driver().contents(FeedName.LATEST)).containsExactly(entryOf(message(METER, 2)));
    }

    @Test
    default void anEntryThatOutlivedItsReadingGoesOnlyWithItsOwnPeriod() {
        driver().store(message(METER, 5));
        publishAll();
        storage().housekeeping().deleteReadings(storage().latest().cursor(), Fence.NONE);

        beginPeriod(0, 4);
        assertThat(driver().contents(FeedName.LATEST)).containsExactly(entryOf(message(METER, 5)));

        beginPeriod(5, 5);
        assertThat(driver().contents(FeedName.LATEST)).singleElement().isInstanceOf(Content.Erased.class);
    }

    @Test
    default void aPeriodOfAllTimeTakesReadingsAtAnyTimeAndShowsInTheBuiltInFeeds() {
        driver().store(Samples.awkwardMessages());
        long erasures = storage().feeds().describe(FeedName.READINGS).erasures();

        storage().erasures().beginPeriod(METER, Long.MIN_VALUE, Long.MAX_VALUE, new Watermark(Map.of()), NOW);

        assertThat(storage().feeds().describe(FeedName.READINGS).erasures()).isGreaterThan(erasures);
        driver().sweep(METER);
        assertThat(driver().stored()).isEmpty();
    }

    private void beginPeriod(int firstSecond, int lastSecond) {
        storage()
                .erasures()
                .beginPeriod(METER, NOW + 1000L * firstSecond, NOW + 1000L * lastSecond, new Watermark(Map.of()), NOW);
    }

    private Erasure marker() {
        return requireNonNull(storage().erasures().pending().get(METER));
    }

    private void publishAll() {
        LatestReadings latest = storage().latest();
        latest.readingsAfter(latest.cursor(), 1000).stream()
                .reduce((earlier, later) -> later.replaces(earlier) ? later : earlier)
                .ifPresent(winner -> latest.publish(List.of(winner), winner.position(), NOW, Fence.NONE));
    }

    private static Content entryOf(Message message) {
        return new Content.OfReading(message, NOW);
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
