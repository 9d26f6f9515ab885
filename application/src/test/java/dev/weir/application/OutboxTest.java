package dev.weir.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.OutboxStatus;
import dev.weir.domain.feed.PendingPage;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.memory.MemoryTransaction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxTest {
    private static final FeedName ORDERS = FeedName.of("orders");

    private final SteppedWeir node =
            new SteppedWeir(builder -> builder.maxPayloadBytes(10).roles(Set.of(Role.FEEDS)));
    private final Outbox<MemoryTransaction> outbox = node.weir.outbox(node.memory.transactions());

    @BeforeEach
    void createFeed() {
        node.another().weir.feeds().create(ORDERS, FeedKind.EVENT);
    }

    @Test
    void aWaitingReaderGetsAnEventOnlyAfterItsCommit() {
        PendingPage waiting = node.weir.feeds().await(FeedQuery.fromStart(ORDERS), Runnable::run);
        MemoryTransaction transaction = node.memory.begin();
        outbox.append(transaction, ORDERS, order("1"));
        node.work();
        assertThat(waiting.page()).isNotDone();

        transaction.commit();
        node.work();

        assertThat(waiting.page().join().page().entries()).map(Entry::content).containsExactly(order("1"));
    }

    @Test
    void aRefusalNamesItsCauseAndWritesNothing() {
        MemoryTransaction transaction = node.memory.begin();
        Event large = Event.of("shop", "2", "order", null, Payload.json("12345678901"));

        assertThatThrownBy(() -> outbox.append(transaction, FeedName.of("oders"), order("1")))
                .isInstanceOf(UnknownFeedException.class);
        assertThatThrownBy(() -> outbox.append(transaction, FeedName.READINGS, order("1")))
                .isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> outbox.append(transaction, ORDERS, Event.tombstone("shop", "1", "order", "o-1")))
                .hasMessageContaining("not a state feed");
        assertThatThrownBy(() -> outbox.append(transaction, ORDERS, List.of(order("1"), large)))
                .hasMessageContaining("11 bytes of data; the limit is 10");
        transaction.commit();

        assertThat(node.weir.status().outbox()).isEqualTo(OutboxStatus.EMPTY);
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 9})
    void aCallThatIsTooLargeIsToldTheLimitOfTheOutbox(int mebibytes) {
        Event large = Event.of("shop", "1", "order", null, Payload.of("image/png", new byte[1 << 20]));

        assertThatThrownBy(() -> outbox.append(node.memory.begin(), ORDERS, Collections.nCopies(mebibytes, large)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageEndingWith("the limits are 10000 and " + (6 << 20));
    }

    @Test
    void whatADeadHostLeftShowsInTheStatusAndANodeThatSettlesPublishesIt() {
        commit("1");
        node.clock.advance(Duration.ofSeconds(3));
        SteppedWeir server = node.another();
        assertThat(server.weir.status().outbox()).isEqualTo(new OutboxStatus(1, Duration.ofSeconds(3), Set.of()));

        server.work();
        commit("2");
        server.weir.keepHouse();

        assertThat(contents()).containsExactly(order("1"), order("2"));
    }

    @Test
    void keepingHouseGoesOnAfterAnotherNodeHasTakenTheOldestRows() {
        commit("1");
        node.storage.once("outbox.publish", call -> Map.of(ORDERS, 0));

        node.weir.keepHouse();

        assertThat(contents()).containsExactly(order("1"));
    }

    @Test
    void aLostAnswerPublishesNothingTwice() {
        commit("1");
        node.storage.once("outbox.publish", Fault.LOSE_ANSWER);
        node.work();
        assertThat(node.weir.health().problems()).singleElement().asString().startsWith("outbox fails");

        commit("2");
        node.workAfter(Duration.ofSeconds(1));

        assertThat(contents()).containsExactly(order("1"), order("2"));
    }

    @Test
    void eventsForAFeedThatIsGoneAreNamedInAWarningUntilItIsBack() {
        FeedName lost = FeedName.of("lost");
        MemoryTransaction transaction = node.memory.begin();
        node.memory.transactions().enqueue(transaction, lost, FeedKind.EVENT, List.of(order("1")), 0);
        transaction.commit();
        node.work();
        assertThat(node.weir.monitoring().warnings()).singleElement().asString().contains("the feed lost");

        node.weir.feeds().create(lost, FeedKind.EVENT);
        node.work();

        assertThat(node.weir.monitoring().warnings()).isEmpty();
        assertThat(node.weir.feeds().describe(lost).lastPosition()).isOne();
    }

    private void commit(String id) {
        MemoryTransaction transaction = node.memory.begin();
        outbox.append(transaction, ORDERS, order(id));
        transaction.commit();
    }

    private List<Content> contents() {
        return node.weir.feeds().read(FeedQuery.fromStart(ORDERS)).entries().stream()
                .map(Entry::content)
                .toList();
    }

    static Event order(String id) {
        return Event.of("shop", id, "order", "o-" + id, Payload.json("1"));
    }
}
