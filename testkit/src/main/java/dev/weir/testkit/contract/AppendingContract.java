package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.AWKWARD_TEXT;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.ORDERS;
import static dev.weir.testkit.contract.Samples.STOCK;
import static dev.weir.testkit.contract.Samples.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.feed.Appended;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.PageLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@link FeedPublication} promises for the feeds that users make. */
public interface AppendingContract extends StorageFixture {

    @Test
    default void feedsAreMadeOnceListedByNameAndKept() {
        assertThat(feeds().create(STOCK, null)).isTrue();
        assertThat(feeds().create(ORDERS, Duration.ofDays(1))).isTrue();
        assertThat(feeds().create(ORDERS, null)).isFalse();
        feeds().retain(ORDERS, Duration.ofDays(36_500));
        reopen();

        assertThat(feeds().list())
                .extracting(feed -> feed.name() + " " + feed.retention())
                .containsExactly("devices null", "latest null", "orders PT876000H", "readings PT672H", "stock null");
        assertThat(feeds().list()).extracting(Feed::epoch).doesNotHaveDuplicates();
    }

    @Test
    default void ofThoseWhoMakeAFeedAtOnceOneIsToldThatItDid() {
        Interleaving.each(race -> {
            FeedName feed = FeedName.of("orders-" + race.round());
            var made = new AtomicInteger();

            race.run(4, thread -> made.addAndGet(feeds().create(feed, null) ? 1 : 0));

            assertThat(made).hasValue(1);
        });
    }

    @Test
    default void aWriteToAFeedThatDoesNotExistIsAnError() {
        assertThatThrownBy(() -> driver().append(ORDERS, event(1, "a"))).isInstanceOf(UnknownFeedException.class);
        assertThatThrownBy(() -> feeds().retain(ORDERS, Duration.ofDays(1))).isInstanceOf(UnknownFeedException.class);
    }

    @Test
    default void eventsComeBackExact() {
        String longest = "📡".repeat(Event.MAX_TEXT_BYTES / 4);
        List<Event> events = List.of(
                Event.of(
                        AWKWARD_TEXT,
                        AWKWARD_TEXT,
                        AWKWARD_TEXT,
                        AWKWARD_TEXT,
                        Payload.of(AWKWARD_TEXT, Samples.bytes(256))),
                new Event(
                        longest, longest, longest, longest, false, Payload.json("1e999"), Samples.largestAttributes()),
                Event.of("s", "empty data", "t", null, Payload.json("")),
                new Event("s", "no data", "t", "a", false, null, Attributes.NONE),
                Event.of("s", "large", "t", "a", Payload.of("", Samples.bytes(4 * Samples.MIB))),
                Event.tombstone("s", "gone", "t", "a"));
        feeds().create(STOCK, null);

        Appended appended = feeds().append(STOCK, events, NOW + 7);
        reopen();

        assertThat(appended)
                .isEqualTo(new Appended(6, 0, feeds().describe(STOCK).end()));
        assertThat(driver().contents(STOCK)).isEqualTo(events);
        assertThat(driver().entries(STOCK, Filter.ALL, PageLimit.of(2)))
                .extracting(Entry::appendedAtMs)
                .containsOnly(NOW + 7);
    }

    @Test
    default void anEventIsAppendedOncePerSourceAndIdInEachFeed() {
        feeds().create(ORDERS, null);
        feeds().create(STOCK, null);
        Event elsewhere = Event.of("/Shop", "1", "order", "a", Payload.json("1"));

        assertThat(driver().append(ORDERS, event(1, "a"), event(2, "a"), event(1, "b"))
                        .duplicates())
                .isEqualTo(1);
        assertThat(driver().append(ORDERS, event(2, "c"), elsewhere).events()).isEqualTo(1);
        assertThat(driver().append(STOCK, event(1, "d")).events()).isEqualTo(1);

        assertThat(driver().contents(ORDERS)).containsExactly(event(1, "a"), event(2, "a"), elsewhere);
        assertThat(driver().contents(STOCK)).containsExactly(event(1, "d"));
    }

    @Test
    default void aFilterOnEventsMatchesExactly() {
        feeds().create(ORDERS, Duration.ofDays(1));
        List<Event> rare = AWKWARD_IDS.stream()
                .map(id -> Event.of("s", id.value(), id.value(), id.value(), Payload.json("1")))
                .toList();
        feeds().append(
                        ORDERS,
                        IntStream.range(0, 1000)
                                .mapToObj(n -> event(n, "common"))
                                .toList(),
                        NOW);
        feeds().append(ORDERS, rare, NOW);

        for (Event event : rare) {
            assertThat(driver().contents(ORDERS, new Filter(event.subject(), null)))
                    .containsExactly(event);
            assertThat(driver().contents(ORDERS, new Filter(null, event.type())))
                    .containsExactly(event);
        }
        assertThat(driver().contents(ORDERS, new Filter("common", "order"))).hasSize(1000);
        assertThat(driver().contents(ORDERS, new Filter("common", "aaa"))).isEmpty();
    }

    @Test
    default void aPageOfEventsCountsTheirAttributesAmongItsBytes() {
        feeds().create(ORDERS, null);
        var note = new Attributes(Map.of("note", "n".repeat(400)));
        for (int n = 0; n < 5; n++) {
            driver().append(ORDERS, new Event("s", "e" + n, "t", "a", false, null, note));
        }
        var limit = new PageLimit(100, 1000);

        assertThat(feeds().scan(ORDERS, 0, Filter.ALL, limit).entries()).hasSizeBetween(1, 2);
        assertThat(feeds().scanBack(ORDERS, Long.MAX_VALUE, Filter.ALL, limit).entries())
                .hasSizeBetween(1, 2);
        assertThat(driver().entries(ORDERS, Filter.ALL, limit)).hasSize(5);
    }

    @Test
    default void aReaderBesidePublishersThatRepeatEachOtherSeesEachEventOnceAndInOrder() {
        feeds().create(ORDERS, null);
        var follower = new FeedFollower(driver(), ORDERS, PageLimit.of(7));

        Race.runBeside(follower::catchUp, 3, writer -> {
            for (int round = 0; round < 10; round++) {
                driver().append(ORDERS, event(round, "all"), event(100 * (writer + 1) + round, "own"));
            }
        });

        assertThat(follower.catchUp()).hasSize(40).isEqualTo(driver().entries(ORDERS, Filter.ALL, PageLimit.FULL));
    }

    @Test
    default void anAppendThatCommitsLateIsNeitherSkippedNorRepeated() {
        feeds().create(ORDERS, null);
        var reader = new FeedFollower(driver(), ORDERS, PageLimit.FULL);
        var publisher = new FeedFollower(driver(), ORDERS, PageLimit.FULL);

        Interleaving.each(race -> {
            int first = 3 * race.round();
            List<Event> late = List.of(event(first, "a"), event(first + 1, "b"));

            race.run(
                    () -> feeds().append(ORDERS, Pause.in(late), NOW),
                    () -> driver().append(ORDERS, late.get(0)),
                    publisher.after(() -> driver().append(ORDERS, event(first + 2, "c"))),
                    reader::catchUp);

            reader.assertMissedNothing();
            publisher.assertMissedNothing();
            assertThat(reader.catchUp()).hasSize(first + 3);
        });
    }

    @Test
    default void aLargeAppendThatSmallOnesOvertakeIsNotSkipped() {
        feeds().create(ORDERS, null);
        var follower = new FeedFollower(driver(), ORDERS, PageLimit.FULL);
        var ids = new AtomicInteger();
        Supplier<Event> next = () -> event(ids.incrementAndGet(), "a");

        Race.overtake(
                () -> Stream.generate(next).limit(1000).toList(),
                events -> feeds().append(ORDERS, events, NOW),
                follower.after(() -> driver().append(ORDERS, next.get())));

        follower.assertMissedNothing();
    }

    @Test
    default void renewingGivesEachFeedAnEpochOfItsOwnAndKeepsTheEntries() {
        feeds().create(ORDERS, null);
        driver().append(ORDERS, event(1, "a"));
        List<Feed> before = feeds().list();

        feeds().renewEpochs();

        assertThat(Samples.joined(before, feeds().list()))
                .extracting(Feed::epoch)
                .hasSize(8)
                .doesNotHaveDuplicates();
        assertThat(driver().contents(ORDERS)).containsExactly(event(1, "a"));
    }

    private FeedPublication feeds() {
        return storage().feeds();
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
