package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static dev.weir.testkit.contract.Samples.message;
import static dev.weir.testkit.contract.Samples.messages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Settlement;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@link FeedPublication} promises. */
public interface FeedPublicationContract extends StorageFixture {
    @Test
    default void theReadingsFeedExistsFromTheStartAndAWrongNameIsAnError() {
        Page page = storage().feeds().scan(FeedName.READINGS, 0, Filter.ALL, PageLimit.FULL);

        assertThat(page).isEqualTo(new Page(readingsFeed(), List.of(), 0));
        assertThat(page.feed().lastPosition()).isZero();
        FeedName wrong = FeedName.of("wrong");
        assertThatThrownBy(() -> storage().feeds().describe(wrong)).isInstanceOf(UnknownFeedException.class);
        assertThatThrownBy(() -> storage().feeds().scan(wrong, 0, Filter.ALL, PageLimit.FULL))
                .isInstanceOf(UnknownFeedException.class);
    }

    @Test
    default void entriesAreInTheOrderOfStoringAndAScanGoesOnFromAnyOfThem() {
        driver().store(message(METER, 4), message(METER, 1), message(METER, 4));
        driver().store(message(METER, 1), message(METER, 3), message(METER, 2));

        List<Entry> entries = driver().entries(0, Filter.ALL);

        assertThat(entries.stream().map(Entry::content))
                .containsExactlyElementsOf(Stream.of(4, 1, 3, 2)
                        .map(n -> new Content.OfReading(message(METER, n), NOW))
                        .toList());
        assertThat(entries).extracting(Entry::appendedAtMs).containsOnly(NOW + 1);
        assertThat(readingsFeed().lastPosition())
                .isGreaterThanOrEqualTo(entries.get(3).position());
        for (int i = 0; i < entries.size(); i++) {
            assertThat(driver().entries(entries.get(i).position(), Filter.ALL)).isEqualTo(entries.subList(i + 1, 4));
        }
    }

    @Test
    default void aPageOfAFeedKeepsToItsCountAndExceedsItsBytesOnlyToHoldOneEntry() {
        List<Message> messages = IntStream.range(0, 20)
                .mapToObj(n -> Samples.sized(METER, n, n == 3 ? 5000 : n < 10 ? 400 : 1))
                .toList();
        driver().store(messages);

        List<Page> pages = driver().pages(0, Filter.ALL, new PageLimit(4, 1000));

        assertThat(pages.stream().flatMap(page -> Driver.messagesOf(page.entries()).stream()))
                .containsExactlyElementsOf(messages);
        for (Page page : pages) {
            int bytes = page.entries().stream()
                    .mapToInt(entry -> entry.content().size())
                    .sum();
            assertThat(page.entries()).hasSizeLessThanOrEqualTo(bytes > 1000 ? 1 : 4);
        }
    }

    @Test
    default void aFilterMatchesExactlyAndFindsOneEntryAmongThousands() {
        List<Message> rare = AWKWARD_IDS.stream().map(id -> message(id, 1)).toList();
        driver().store(Samples.joined(messages(PUMP, 2500), rare));

        for (Message message : rare) {
            assertThat(matching(new Filter(message.device().value(), null))).containsExactly(message);
        }
        assertThat(matching(new Filter("aaa", Content.OfReading.TYPE))).hasSize(1);
        assertThat(matching(new Filter(null, Content.OfReading.TYPE))).hasSize(2500 + rare.size());
        assertThat(matching(new Filter(null, "WEIR.READING"))).isEmpty();
        assertThat(matching(new Filter("", null))).isEmpty();
        assertThat(matching(new Filter("x".repeat(DeviceId.MAX_BYTES + 1), null)))
                .isEmpty();
    }

    @Test
    default void noPositionIsGivenOutAgainAfterAnErasureAndReopening() {
        driver().store(message(PUMP, 1), message(METER, 1));
        Feed before = readingsFeed();
        driver().erase(METER);

        reopen();

        assertThat(readingsFeed().epoch()).isEqualTo(before.epoch());
        assertThat(readingsFeed().lastPosition()).isGreaterThanOrEqualTo(before.lastPosition());
        driver().store(message(PUMP, 2));
        assertThat(Driver.messagesOf(driver().entries(before.lastPosition(), Filter.ALL)))
                .containsExactly(message(PUMP, 2));
        assertThat(driver().stored()).containsExactly(message(PUMP, 1), message(PUMP, 2));
    }

    @Test
    default void eachEntrysTimelineIsKeptAndReachesItAndAnUnknownOneReachesNothing() {
        storage().feeds().create(Samples.ORDERS, null);
        var cursors = new HashMap<Cursor, FeedName>();
        for (int n = 0; n < 2; n++) {
            driver().store(message(METER, n));
            driver().append(Samples.ORDERS, Samples.event(n, "a"));
            storage().latest().publish(storage().latest().readingsAfter(n, 1), 0, NOW, Fence.NONE);
            for (FeedName name : List.of(FeedName.READINGS, FeedName.LATEST, Samples.ORDERS)) {
                Feed feed = storage().feeds().describe(name);
                Entry last = storage()
                        .feeds()
                        .scanBack(name, Long.MAX_VALUE, Filter.ALL, PageLimit.of(1))
                        .entries()
                        .get(0);
                assertThat(feed.cursorOf(last)).isEqualTo(feed.end());
                cursors.put(feed.end(), name);
            }
            reopen();
        }

        assertThat(cursors).hasSize(6).allSatisfy((cursor, name) -> {
            assertThat(storage().feeds().timelineEnd(name, cursor.timeline()))
                    .isGreaterThanOrEqualTo(cursor.position());
            assertThat(storage().feeds().timelineEnd(name, ~cursor.timeline())).isZero();
        });
        assertThat(driver().entries(0, Filter.ALL))
                .allMatch(entry -> cursors.containsKey(readingsFeed().cursorOf(entry)));
    }

    @Test
    default void aReaderBesideSeveralWritersSeesEachEntryOnceAndInOrder() {
        driver().setAside(Samples.unknown(messages(PUMP, 20)));
        var follower = new FeedFollower(driver(), FeedName.READINGS, PageLimit.of(7));

        Race.runBeside(follower::catchUp, 3, writer -> {
            for (int round = 0; round < 4; round++) {
                driver().store(messages(DeviceId.of(writer + "-" + round), 10));
                driver().release(PUMP);
            }
        });

        assertThat(follower.catchUp()).hasSize(140).isEqualTo(driver().entries(0, Filter.ALL));
    }

    @Test
    default void aSettlementThatCommitsLateIsNotSkipped() {
        Interleaving.each(race -> {
            driver().setAside(List.of(Samples.unknown(message(PUMP, race.round()), NOW)));
            Settlement late =
                    driver().prepare(Pause.in(List.of(Samples.arrival(message(METER, race.round())))), List.of());

            followersMissNothing(
                    race, () -> storage().deduplication().store(late, Fence.NONE), () -> driver().release(PUMP));
        });
    }

    @Test
    default void aReleaseThatCommitsLateIsNotSkipped() {
        Interleaving.each(race -> {
            driver().setAside(List.of(Samples.unknown(message(PUMP, race.round()), NOW)));

            followersMissNothing(
                    race, () -> driver().release(PUMP), () -> driver().store(message(METER, race.round())));
        });
    }

    private void followersMissNothing(Interleaving race, Runnable lateWrite, Runnable otherWrite) {
        var reader = new FeedFollower(driver(), FeedName.READINGS, PageLimit.FULL);
        var writer = new FeedFollower(driver(), FeedName.READINGS, PageLimit.FULL);

        race.run(lateWrite, writer.after(otherWrite), reader::catchUp);

        reader.assertMissedNothing();
        writer.assertMissedNothing();
    }

    private Feed readingsFeed() {
        return storage().feeds().describe(FeedName.READINGS);
    }

    private List<Message> matching(Filter filter) {
        return Driver.messagesOf(driver().entries(FeedName.READINGS, filter, PageLimit.FULL));
    }

    private Driver driver() {
        return Driver.of(this);
    }
}
