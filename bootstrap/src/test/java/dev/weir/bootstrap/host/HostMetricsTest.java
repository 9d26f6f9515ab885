package dev.weir.bootstrap.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.metrics.WeirMetrics;
import dev.weir.application.Weir;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Subscription;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.memory.MemoryStorage;
import dev.weir.testkit.memory.MemoryTransaction;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HostMetricsTest {

    @Test
    void theHostsOwnRegistryFollowsTheOutboxAndConsumersAsTheyComeAndGo() {
        var storage = new MemoryStorage();
        var clock = new ManualClock();
        var metrics = new WeirMetrics();
        var registry = new SimpleMeterRegistry();
        FeedName orders = FeedName.of("orders");
        List<Event> events = List.of(Event.of("shop", "1", "order", null, Payload.json("1")));
        try (Weir weir = Weir.builder(storage).time(clock).monitor(metrics).build()) {
            metrics.watch(weir);
            metrics.bindTo(registry);
            weir.feeds().create(orders, FeedKind.EVENT);
            weir.feeds().append(orders, events);
            weir.consumers().subscribe(Subscription.of("billing", orders), batch -> {
                throw new IOException("down");
            });
            MemoryTransaction transaction = storage.begin();
            storage.transactions().enqueue(transaction, FeedName.of("lost"), FeedKind.EVENT, events, clock.wallMs());
            transaction.commit();
            weir.step();
            clock.advance(Duration.ofSeconds(7));
            weir.step();

            Map.of(
                            "weir.healthy", 1.0,
                            "weir.outbox.backlog.events", 1.0,
                            "weir.outbox.backlog.age.seconds", 7.0,
                            "weir.consumer.lag.entries", 1.0,
                            "weir.consumer.lag.seconds", 7.0,
                            "weir.consumer.failures", 1.0,
                            "weir.consumer.last.error.timestamp.seconds", ManualClock.START_MS / 1e3)
                    .forEach((name, value) -> assertThat(
                                    registry.get(name).gauge().value())
                            .as(name)
                            .isEqualTo(value));

            weir.consumers().remove("billing");
            clock.advance(Duration.ofSeconds(1));
            weir.step();
            assertThat(registry.find("weir.consumer.failures").gauges()).isEmpty();
        }
    }
}
