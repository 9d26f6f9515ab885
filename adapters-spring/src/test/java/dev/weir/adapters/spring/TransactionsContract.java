package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Host.ORDERS;
import static dev.weir.adapters.spring.Host.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Page;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox and consumers under one kind of transaction manager, with a pool of ten. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TransactionsContract {

    private Host host;
    private WeirOutbox outbox;
    private TransactionTemplate transaction;

    /** Writes a row of the table {@code copies}, as this kind of application would. */
    interface Copies {
        void add(String id);
    }

    record Handled(String id) {}

    static class Handlers {
        static final AtomicInteger FAILURES_LEFT = new AtomicInteger();
        static final List<String> AFTER_COMMIT = new CopyOnWriteArrayList<>();
        static final List<Boolean> IN_TRANSACTION = new CopyOnWriteArrayList<>();

        @Autowired
        Copies copies;

        @Autowired
        JdbcClient jdbc;

        @Autowired
        ApplicationEventPublisher events;

        @WeirConsumer(name = "flaky", feed = "${flaky.feed}", type = "order.placed")
        void flaky(Page batch) throws IOException {
            for (Entry entry : batch.entries()) {
                String id = entry.content().subject();
                copies.add(id);
                jdbc.sql("insert into copies values (?)").param(id + "-jdbc").update();
                events.publishEvent(new Handled(id));
            }
            if (FAILURES_LEFT.getAndDecrement() > 0) {
                throw new IOException("not yet");
            }
        }

        @WeirConsumer(name = "strict", feed = "strict")
        void strict(Entry entry) {
            copies.add(entry.content().subject());
        }

        @WeirConsumer(name = "plain", feed = "plain", transactional = false)
        void plain(Entry entry) {
            IN_TRANSACTION.add(TransactionSynchronizationManager.isActualTransactionActive());
        }

        @TransactionalEventListener
        void committed(Handled handled) {
            AFTER_COMMIT.add(handled.id());
        }
    }

    abstract Host.Builder host();

    @BeforeAll
    void start() {
        host = host().with(Handlers.class)
                .with(
                        "spring.sql.init.mode=always",
                        "spring.sql.init.schema-locations=classpath:host/sql/schema.sql",
                        "flaky.feed=flaky",
                        "weir.feeds.orders.kind=event",
                        "weir.feeds.flaky.kind=event",
                        "weir.feeds.strict.kind=event",
                        "weir.feeds.plain.kind=event")
                .start();
        outbox = host.bean(WeirOutbox.class);
        transaction = host.bean(TransactionTemplate.class);
    }

    @AfterAll
    void stop() {
        // There is none if the suite was skipped for lack of its database.
        if (host != null) {
            host.close();
        }
    }

    private void place(String id) {
        host.bean(JdbcTemplate.class).update("insert into orders values (?)", id);
        outbox.append(ORDERS, order(id));
    }

    @Test
    void anEventAppearsIfItsTransactionCommitsAndNeverIfItRollsBack() {
        transaction.executeWithoutResult(status -> {
            place("cancelled");
            status.setRollbackOnly();
        });
        transaction.executeWithoutResult(status -> place("kept"));

        await().untilAsserted(() -> assertThat(host.subjects(ORDERS)).containsOnlyOnce("kept"));
        assertThat(host.subjects(ORDERS)).doesNotContain("cancelled");
        assertThat(host.column("select id from orders")).contains("kept").doesNotContain("cancelled");
    }

    @Test
    void readingAFeedInATransactionDoesNotCommitIt() {
        transaction.executeWithoutResult(status -> {
            place("unread");
            assertThat(host.subjects(ORDERS)).doesNotContain("unread");
            status.setRollbackOnly();
        });

        assertThat(host.column("select id from orders")).doesNotContain("unread");
    }

    @Test
    void thirtyTransactionsAppendAtOnceThoughTheyHoldThePoolsEveryConnection() {
        var poolIsTaken = new CyclicBarrier(10);
        List<String> ids =
                IntStream.range(0, 30).mapToObj(number -> "rush-" + number).toList();
        ids.stream()
                .map(id -> CompletableFuture.runAsync(
                        () -> transaction.executeWithoutResult(status -> {
                            host.column("select id from orders");
                            assertThatNoException().isThrownBy(() -> poolIsTaken.await(20, TimeUnit.SECONDS));
                            place(id);
                        }),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        await().untilAsserted(() -> assertThat(host.subjects(ORDERS)).containsOnlyOnceElementsOf(ids));
    }

    @Test
    void outsideATransactionTheOutboxSaysWhatToDo() {
        assertThatThrownBy(() -> outbox.append(ORDERS, order("stray")))
                .isInstanceOf(IllegalTransactionStateException.class)
                .hasMessageContainingAll("@Transactional", "weir.feeds().append");
    }

    @Test
    void theOutboxRefusesATransactionThatHasCommitted() {
        var thrown = new AtomicReference<Throwable>();
        transaction.executeWithoutResult(status ->
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int outcome) {
                        thrown.set(catchThrowable(() -> outbox.append(ORDERS, order("late"))));
                    }
                }));

        assertThat(thrown.get()).isInstanceOf(IllegalTransactionStateException.class);
    }

    @Test
    void whatAFailingHandlerWroteIsRolledBackSoEachEntryTakesEffectOnce() {
        Handlers.FAILURES_LEFT.set(1);
        Handlers.AFTER_COMMIT.clear();
        Event other = Event.of("shop", "f0", "order.viewed", "f0", Payload.json("{}"));
        host.weir().feeds().append(FeedName.of("flaky"), List.of(other, order("f1"), order("f2")));

        await().until(() -> Handlers.AFTER_COMMIT.contains("f2"));
        assertThat(Handlers.AFTER_COMMIT).containsExactly("f1", "f2");
        assertThat(host.column("select id from copies where id like 'f%'"))
                .containsExactlyInAnyOrder("f1", "f1-jdbc", "f2", "f2-jdbc");
        assertThat(consumer("flaky").lastFailure().error()).isEqualTo("java.io.IOException: not yet");
    }

    @Test
    void aConsumerStopsJustBeforeAnEntryThatTheDatabaseRefuses() {
        host.weir().feeds().append(FeedName.of("strict"), List.of(order("s1"), order("s-far-too-long"), order("s3")));

        await().until(() -> consumer("strict").lastFailure(), failure -> failure != null && failure.entry() != null);
        assertThat(host.column("select id from copies where id like 's%'")).containsExactly("s1");
        host.weir().consumers().skip("strict");
        await().untilAsserted(() -> assertThat(host.column("select id from copies where id like 's%' order by id"))
                .containsExactly("s1", "s3"));
    }

    @Test
    void aHandlerMayRunWithoutATransaction() {
        Handlers.IN_TRANSACTION.clear();
        host.weir().feeds().append(FeedName.of("plain"), List.of(order("p1")));

        await().untilAsserted(() -> assertThat(Handlers.IN_TRANSACTION).containsExactly(false));
    }

    private ConsumerStatus consumer(String name) {
        return host.weir().consumers().list().stream()
                .filter(status -> status.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
