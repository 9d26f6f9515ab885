package dev.weir.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.feed.OutboxStatus;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.PageLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract of {@link OutboxQueue}, and of appending through {@link Transactions}. */
public interface OutboxContract<T> extends TransactionFixture<T> {

    @Test
    default void eventsArePublishedOnceIfTheirTransactionCommitsAndNeverIfItRollsBack() {
        FeedName orders = eventFeed("orders");
        T rolledBack = begin();
        enqueue(rolledBack, orders, "ghost");
        rollBack(rolledBack);
        commitEvents(orders, "b", "a");
        commitEvents(orders, "c", "a");
        assertThat(idsIn(orders)).isEmpty();
        reopen();

        assertThat(queue().status(7_000)).isEqualTo(new OutboxStatus(4, Duration.ofSeconds(2), Set.of()));
        assertThat(queue().publish(7_000)).isEqualTo(Map.of(orders, 4));
        assertThat(queue().publish(7_000)).isEmpty();

        assertThat(idsIn(orders)).containsExactly("b", "a", "c");
        assertThat(queue().status(7_000)).isEqualTo(OutboxStatus.EMPTY);
    }

    @Test
    default void anOpenTransactionHoldsUpNothingAndItsEarlierRowsAreNotLost() {
        if (!hasConcurrentWriters()) {
            return;
        }
        FeedName orders = eventFeed("orders");
        T slow = begin();
        assertThat(transactions().kindOf(slow, orders)).contains(FeedKind.EVENT);
        enqueue(slow, orders, "slow-1");
        commitEvents(orders, "quick-1");
        enqueue(slow, orders, "slow-2");
        commitEvents(orders, "quick-2", "quick-3");
        enqueue(slow, orders, "slow-3");

        assertThat(queue().publish(0)).isEqualTo(Map.of(orders, 3));
        assertThat(queue().status(0).backlog()).isZero();
        commit(slow);
        assertThat(queue().publish(0)).isEqualTo(Map.of(orders, 3));

        assertThat(idsIn(orders)).containsExactly("quick-1", "quick-2", "quick-3", "slow-1", "slow-2", "slow-3");
    }

    @Test
    default void eventsWhoseFeedIsMissingOrOfAnotherKindWaitAndBlockNoOthers() {
        FeedName lost = FeedName.of("lost");
        FeedName changed = FeedName.of("changed");
        storage().feeds().create(changed, null);
        FeedName orders = eventFeed("orders");
        commitEvents(lost, IntStream.range(0, 2_100).mapToObj(i -> "same").toArray(String[]::new));
        commitEvents(changed, "1");
        commitEvents(orders, "1");

        assertThat(queue().publish(0)).isEqualTo(Map.of(orders, 1));
        assertThat(queue().status(5_000)).isEqualTo(new OutboxStatus(2_101, Duration.ZERO, Set.of(lost, changed)));

        eventFeed("lost");
        Race.run(2, thread -> {
            while (queue().status(0).backlog() > 1) {
                queue().publish(0);
            }
        });
        assertThat(idsIn(lost)).containsExactly("same");
    }

    @Test
    default void eachPartOfAnEventArrives() {
        FeedName prices = FeedName.of("prices");
        storage().feeds().create(prices, null);
        byte[] bytes = new byte[300_000];
        new Random(1).nextBytes(bytes);
        var attributes = new Attributes(Map.of("trace", "é\"😀", "empty", ""));
        List<Event> events = List.of(
                new Event("shop 😀", "A ", "price", "p-1", false, Payload.of("image/png", bytes), attributes),
                new Event("shop", "a", "price", "p-2", false, null, Attributes.NONE),
                Event.tombstone("shop", "A", "price", "p-3"));
        T transaction = begin();
        assertThat(transactions().kindOf(transaction, prices)).contains(FeedKind.STATE);
        assertThat(transactions().kindOf(transaction, FeedName.of("none"))).isEmpty();
        transactions().enqueue(transaction, prices, FeedKind.STATE, events, 0);
        commit(transaction);

        queue().publish(0);

        assertThat(eventsIn(prices)).isEqualTo(events);
    }

    private OutboxQueue queue() {
        return storage().outbox().orElseThrow();
    }

    private FeedName eventFeed(String name) {
        storage().feeds().create(FeedName.of(name), Duration.ofDays(1));
        return FeedName.of(name);
    }

    private void enqueue(T transaction, FeedName feed, String id) {
        var event = Event.of("shop", id, "order", null, Payload.json("1"));
        transactions().enqueue(transaction, feed, FeedKind.EVENT, List.of(event), 5_000);
    }

    private void commitEvents(FeedName feed, String... ids) {
        T transaction = begin();
        for (String id : ids) {
            enqueue(transaction, feed, id);
        }
        commit(transaction);
    }

    private List<Event> eventsIn(FeedName feed) {
        return storage().feeds().scan(feed, 0, Filter.ALL, PageLimit.FULL).entries().stream()
                .map(entry -> (Event) entry.content())
                .toList();
    }

    private List<String> idsIn(FeedName feed) {
        return eventsIn(feed).stream().map(Event::id).toList();
    }
}
