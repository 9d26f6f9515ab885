package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.message;
import static dev.weir.application.SteppedWeir.messages;
import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.SeriesPoint;
import dev.weir.domain.reading.SeriesStep;
import dev.weir.testkit.fault.Fault;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeletingAPeriodTest {
    private final SteppedWeir node = new SteppedWeir();

    @Test
    void historySeriesAndLatestAreRightBeforeAnyRowIsGone() {
        node.send(messages(METER, 0, 2500));

        node.another().weir.devices().deleteReadings(METER, START_MS + 2, START_MS + 5000);

        Devices devices = node.weir.devices();
        assertThat(node.stored()).hasSize(2500);
        assertThat(devices.history(HistoryQuery.all(METER).newestFirst(), 1))
                .extracting(Reading::message)
                .containsExactly(message(1));
        assertThat(devices.series(
                        new HistoryQuery(METER, START_MS, START_MS + 5000, null),
                        SeriesStep.parse("1d", ZoneOffset.UTC),
                        payload -> 1))
                .extracting(SeriesPoint::count)
                .containsExactly(2L);
        assertThat(node.weir.readings().after(0)).extracting(Reading::message).containsExactly(message(0), message(1));
        assertThat(shown(node, FeedName.READINGS)).containsExactly(message(0), message(1));
        assertThat(shown(node, FeedName.LATEST)).containsExactly(message(1));
    }

    @Test
    void anotherNodeDropsItsCopiesAndTellsThoseWhoWaitOnLatest() {
        SteppedWeir reader = node.another(weir -> weir.roles(Set.of(Role.FEEDS)));
        Feeds feeds = reader.weir.feeds();
        FeedQuery readings = FeedQuery.fromStart(FeedName.READINGS);
        feeds.await(readings, Runnable::run);
        node.send(message(1), message(2));
        reader.workAfter(Duration.ofMillis(100));
        FeedQuery latest = FeedQuery.fromStart(FeedName.LATEST);
        var waiting = feeds.await(latest.from(feeds.read(latest).next()), Runnable::run);

        node.weir.devices().deleteReadings(METER, START_MS + 2, START_MS + 2);
        reader.workAfter(Duration.ofMillis(100));

        assertThat(messagesOf(feeds.await(readings, Runnable::run).page().join().page()))
                .containsExactly(message(1));
        assertThat(waiting.page()).isDone();
        assertThat(messagesOf(waiting.page().join().page())).containsExactly(message(1));
    }

    @Test
    void aDeletedReadingThatLatestHasYetToConsiderOutranksNoOther() {
        SteppedWeir receiver = node.another(weir -> weir.roles(Set.of(Role.RECEIVE)));
        receiver.send(message(5));
        node.weir.settle();
        node.weir.devices().deleteReadings(METER, START_MS + 5, START_MS + 5);
        receiver.send(message(1));
        node.weir.settle();
        assertThat(node.stored()).as("settling did not wait for the sweep").hasSize(2);
        node.storage.always("erasures.sweep", Fault.FAIL);

        node.workAfter(Duration.ofSeconds(1));

        assertThat(shown(node, FeedName.LATEST)).containsExactly(message(1));
    }

    @ParameterizedTest
    @CsvSource({"erasures.beginPeriod, true", "erasures.sweep, false", "erasures.sweep, true"})
    void theNextProcessFinishesItWithWhatWasStagedAndTheDeviceStays(String operation, boolean committed) {
        node.send(messages(METER, 0, 5));
        node.send(message(6).withDefect("unreadable"));
        node.another(weir -> weir.roles(Set.of(Role.RECEIVE))).send(message(7), message(9));
        List<Entry> registrations =
                node.weir.feeds().read(FeedQuery.fromStart(FeedName.DEVICES)).entries();
        node.storage.always(operation, committed ? Fault.LOSE_ANSWER : Fault.FAIL);
        assertThatThrownBy(() -> {
                    node.weir.devices().deleteReadings(METER, START_MS + 1, START_MS + 8);
                    node.weir.keepHouse();
                })
                .isInstanceOf(StorageException.class);

        SteppedWeir next = node.another();
        next.weir.keepHouse();
        assertThat(next.weir.devices().pendingErasures())
                .as("while a batch is staged")
                .isOne();
        next.work();

        assertThat(node.stored()).containsExactly(message(0), message(9));
        assertThat(node.quarantined(METER)).isEmpty();
        assertThat(node.totals().erased()).isEqualTo(6);
        assertThat(next.weir.devices().pendingErasures()).isZero();
        assertThat(next.weir.feeds().read(FeedQuery.fromStart(FeedName.DEVICES)).entries())
                .isEqualTo(registrations);
    }

    @Test
    void aResendIsStoredAgainAndBecomesTheLatest() {
        node.send(message(1), message(2));
        node.weir.devices().deleteReadings(METER, START_MS + 2, START_MS + 2);

        node.send(message(2));
        node.workAfter(Duration.ofSeconds(1));

        assertThat(node.stored()).containsExactly(message(1), message(2));
        assertThat(shown(node, FeedName.LATEST)).containsExactly(message(2));
    }

    @Test
    void aDeviceThatIsNotRegisteredGetsNoTombstone() {
        node.weir.devices().deleteReadings(DeviceId.of("stranger"), 0, 1);
        node.work();

        assertThat(node.weir.feeds().read(FeedQuery.fromStart(FeedName.DEVICES)).entries())
                .hasSize(1);
        assertThat(shown(node, FeedName.LATEST)).isEmpty();
    }

    @Test
    void aReversedPeriodAndOnePastTheLimitAreRefused() {
        Devices devices = node.weir.devices();
        assertThatThrownBy(() -> devices.deleteReadings(METER, 2, 1)).isInstanceOf(IllegalArgumentException.class);
        for (int n = 0; n < Devices.MAX_PENDING_PERIODS; n++) {
            devices.deleteReadings(METER, n, n);
        }

        assertThatThrownBy(() -> devices.deleteReadings(METER, 0, 1))
                .isInstanceOf(StorageException.class)
                .hasMessage("1000 periods are being deleted, which is the limit");
    }

    private static List<Message> shown(SteppedWeir reader, FeedName feed) {
        return messagesOf(reader.weir.feeds().read(FeedQuery.fromStart(feed)));
    }

    private static List<Message> messagesOf(Page page) {
        return page.entries().stream()
                .map(entry -> ((Content.OfReading) entry.content()).message())
                .toList();
    }
}
