package dev.weir.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Subscription;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsumersTest {
    private static final FeedName ORDERS = FeedName.of("orders");
    private static final Subscription BILLING = Subscription.of("billing", ORDERS);

    private final SteppedWeir node = new SteppedWeir();
    private final Consumers consumers = node.weir.consumers();
    private final List<Long> handled = new ArrayList<>();
    private int appended;

    @BeforeEach
    void createFeed() {
        node.weir.feeds().create(ORDERS, Duration.ofDays(1));
    }

    @Test
    void aConsumerGetsBatchesInOrderAndGoesOnAfterARestart() {
        var sizes = new ArrayList<Integer>();
        append(5);
        consumers.subscribe(
                BILLING.atMost(2), batch -> sizes.add(batch.entries().size()));
        node.work();
        append(2);
        node.clock.advance(Duration.ofSeconds(10));
        assertThat(billing()).returns(2L, ConsumerStatus::lag).returns(Duration.ofSeconds(10), ConsumerStatus::lagAge);

        SteppedWeir restarted = node.another();
        restarted.weir.consumers().subscribe(BILLING, this::handle);
        restarted.work();

        assertThat(sizes).containsExactly(2, 2, 1);
        assertThat(handled).containsExactly(6L, 7L);
        assertThat(billing().lag()).isZero();
    }

    @Test
    void aConsumerThatIsFarBehindGetsEachEntryOnceThoughPagesAreReadAhead() {
        append(3_500);
        consumers.subscribe(BILLING, this::handle);
        node.work();

        assertThat(handled).isEqualTo(positions(1, 3_500));
    }

    @Test
    void aFilterAndAStartAtTheEndLeaveEntriesOutWithoutLag() {
        append(2);
        consumers.subscribe(BILLING.startingAtEnd(), this::handle);
        consumers.subscribe(Subscription.of("one", ORDERS).matching(new Filter("o-2", null)), this::handle);
        node.work();
        append(1);
        node.work();

        assertThat(handled).containsExactly(2L, 3L);
        assertThat(consumers.list()).map(ConsumerStatus::lag).containsExactly(0L, 0L);
    }

    @Test
    void aHandlerThatThrowsAnErrorStopsJustBeforeItsEntryUntilThatIsSkipped() {
        append(20);
        consumers.subscribe(BILLING, node.memory.transactions(), (transaction, batch) -> {
            transaction.onCommit(() -> handle(batch));
            if (batch.entries().stream().anyMatch(entry -> entry.position() == 13)) {
                throw new StackOverflowError("on\n13");
            }
        });
        node.work();
        assertThatThrownBy(() -> consumers.skip("billing")).isInstanceOf(ConflictException.class);
        assertThat(node.weir.monitoring().warnings()).isEmpty();

        pass(Duration.ofSeconds(20));
        assertThat(handled).isEqualTo(positions(1, 12));
        assertThat(billing().lag()).isEqualTo(8);
        String problem = "the consumer billing fails: java.lang.StackOverflowError: on 13";
        assertThat(node.weir.monitoring().warnings()).containsExactly(problem);
        assertThat(node.weir.health().isHealthy()).isTrue();

        assertThat(node.another().weir.consumers().skip("billing").position()).isEqualTo(13);
        node.work();
        assertThat(handled).hasSize(19).doesNotContain(13L).isSorted();
        assertThat(node.weir.monitoring().warnings()).isEmpty();
        assertThat(billing().failures()).isZero();
        assertThatThrownBy(() -> consumers.skip("billing")).isInstanceOf(ConflictException.class);
    }

    @Test
    void retriesBackOffFromAQuarterOfASecondToHalfAMinute() {
        var attemptsMs = new ArrayList<Long>();
        append(1);
        consumers.subscribe(BILLING, batch -> {
            attemptsMs.add(node.clock.wallMs() - ManualClock.START_MS);
            throw new IOException("down");
        });
        node.work();
        pass(Duration.ofSeconds(92));

        assertThat(attemptsMs).containsExactly(0L, 250L, 750L, 1750L, 3750L, 7750L, 15_750L, 31_750L, 61_750L, 91_750L);
    }

    @Test
    void aCursorThatWasNotSavedRepeatsTheBatchAndSkipsNothing() {
        append(2);
        consumers.subscribe(BILLING, this::handle);
        node.storage.once("consumers.advance", Fault.FAIL);
        node.work();
        pass(Duration.ofSeconds(1));

        assertThat(handled).containsExactly(1L, 2L, 1L, 2L);
    }

    @Test
    void ofTwoInstancesOneWorksUntilItsLeaseLapses() {
        SteppedWeir standby = node.another();
        consumers.subscribe(BILLING, batch -> {});
        standby.weir.consumers().subscribe(BILLING, this::handle);
        append(1);
        node.work();
        append(1);

        standby.workAfter(Duration.ofSeconds(7));
        assertThat(handled).isEmpty();
        standby.workAfter(Duration.ofSeconds(3));
        assertThat(handled).containsExactly(2L);
    }

    @Test
    void aSlowBatchKeepsItsLeaseAndSoIsHandledOnce() {
        SteppedWeir standby = node.another();
        standby.weir.consumers().subscribe(BILLING, this::handle);
        var entered = new CompletableFuture<Void>();
        var leave = new CompletableFuture<Void>();
        consumers.subscribe(BILLING, batch -> {
            entered.complete(null);
            leave.join();
        });
        append(1);
        try (Weir weir = node.weir) {
            weir.start();
            entered.join();
            var renewed = new CompletableFuture<Object>();
            node.storage.once("consumers.lease", call -> {
                renewed.complete(call.proceed());
                return renewed.join();
            });
            node.clock.advance(Duration.ofSeconds(7));
            renewed.join();

            standby.workAfter(Duration.ofSeconds(7));
            leave.complete(null);
        }

        assertThat(handled).isEmpty();
    }

    @Test
    void aConsumerThatStartsAtTheEndGetsWhatItsOwnNodeReceivesFirst() {
        node.send(SteppedWeir.message(1));
        SteppedWeir next = node.another();
        next.weir
                .consumers()
                .subscribe(Subscription.of("live", FeedName.READINGS).startingAtEnd(), this::handle);

        next.send(SteppedWeir.message(2));

        assertThat(handled).containsExactly(2L);
    }

    @Test
    void batchesShrinkUntilATransactionTakesASecond() {
        var sizes = new ArrayList<Integer>();
        append(50);
        consumers.subscribe(BILLING.atMost(30), node.memory.transactions(), (transaction, batch) -> {
            sizes.add(batch.entries().size());
            node.clock.advance(Duration.ofMillis(100L * batch.entries().size()));
        });
        node.work();

        assertThat(sizes).containsExactly(30, 10, 10);
    }

    @Test
    void aCursorThatIsGoneStopsTheConsumerUntilItIsMoved() {
        append(1);
        consumers.subscribe(BILLING, this::handle);
        node.work();
        Cursor old = billing().cursor();
        node.weir.feeds().renewEpochs();
        append(1);
        pass(Duration.ofSeconds(10));
        assertThat(handled).containsExactly(1L);
        assertThat(node.weir.monitoring().warnings()).singleElement().asString().contains("rebuilt or restored");
        assertThatThrownBy(() -> consumers.seek("billing", old)).isInstanceOf(CursorGoneException.class);

        consumers.rewind("billing");
        node.work();

        assertThat(handled).containsExactly(1L, 1L, 2L);
        assertThat(node.weir.monitoring().warnings()).isEmpty();
    }

    @Test
    void aRemovedConsumerDoesNotBeginAnewByItself() {
        SteppedWeir other = node.another();
        append(1);
        consumers.subscribe(BILLING, this::handle);
        other.weir.consumers().subscribe(BILLING, this::handle);
        node.work();
        other.work();

        assertThat(consumers.remove("billing")).isTrue();
        node.work();
        other.work();

        assertThat(handled).containsExactly(1L);
        assertThat(node.weir.monitoring().warnings()).isEmpty();
        assertThat(other.weir.monitoring().warnings())
                .singleElement()
                .asString()
                .contains("it was removed");
        assertThatThrownBy(() -> consumers.rewind("billing")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void aWrongSubscriptionIsNamed() {
        consumers.subscribe(BILLING, this::handle);
        node.work();
        SteppedWeir other = node.another();
        other.weir.consumers().subscribe(Subscription.of("billing", FeedName.READINGS), this::handle);
        other.weir.consumers().subscribe(Subscription.of("typo", FeedName.of("oders")), this::handle);
        other.work();

        assertThat(String.join("\n", other.weir.monitoring().warnings()))
                .contains("billing has its cursor in the feed orders", "there is no feed \"oders\"");
        assertThatThrownBy(() -> consumers.subscribe(BILLING, this::handle)).hasMessageContaining("subscribed already");
        assertThatThrownBy(() -> Subscription.of("Billing", ORDERS)).hasMessageContaining("not a consumer's name");
    }

    @Test
    void aCursorIsReadFromItsOwnString() {
        append(1);
        Cursor end = node.weir.feeds().end(ORDERS);

        assertThat(Cursor.parse(end.toString())).isEqualTo(end);
    }

    private void append(int events) {
        node.weir
                .feeds()
                .append(
                        ORDERS,
                        Stream.generate(() -> OutboxTest.order("" + ++appended))
                                .limit(events)
                                .toList());
    }

    private void pass(Duration time) {
        for (long ms = 0; ms < time.toMillis(); ms += 250) {
            node.workAfter(Duration.ofMillis(250));
        }
    }

    private void handle(Page batch) {
        batch.entries().forEach(entry -> handled.add(entry.position()));
    }

    private ConsumerStatus billing() {
        return node.weir.status().consumers().get(0);
    }

    private static List<Long> positions(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
