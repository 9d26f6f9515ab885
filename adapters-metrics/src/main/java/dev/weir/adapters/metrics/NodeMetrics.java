package dev.weir.adapters.metrics;

import static dev.weir.adapters.metrics.MeterFamily.counter;
import static dev.weir.adapters.metrics.MeterFamily.gauge;

import dev.weir.adapters.metrics.MeterFamily.Rows;
import dev.weir.application.Weir;
import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.source.SourceStatus;
import dev.weir.domain.source.SourceStatus.Broker;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The metrics that a node's facades give from memory. */
record NodeMetrics(Weir weir) {

    List<MeterFamily> families() {
        return Stream.of(sources(), transports(), outbox(), consumers())
                .flatMap(List::stream)
                .toList();
    }

    private List<MeterFamily> sources() {
        return List.of(
                counter(
                        "weir.source.received",
                        "Records that this node acknowledged",
                        bySource(SourceStatus::received)),
                counter("weir.source.ignored", "Records that were no readings", bySource(SourceStatus::ignored)),
                counter(
                        "weir.source.unidentified",
                        "Records with neither time nor id",
                        bySource(SourceStatus::unidentified)),
                gauge(
                        "weir.source.ledger.messages",
                        "Where a source's messages are; the same on each node of a store",
                        row -> weir.sources().status().forEach(source -> {
                            Tally settled = source.settled();
                            row.accept(tags(source).and("place", "stored"), (double) settled.stored());
                            row.accept(tags(source).and("place", "duplicate"), (double) settled.duplicates());
                            row.accept(tags(source).and("place", "quarantined"), (double) settled.quarantined());
                        })),
                gauge(
                        "weir.source.last.error.timestamp.seconds",
                        "When a source last had an error on this node; 0 if never",
                        bySource(source -> source.lastErrorAtMs() / 1e3)),
                gauge(
                        "weir.source.broker.connected",
                        "1 while connected; only on the node whose turn it is to subscribe",
                        row -> weir.sources().status().forEach(source -> {
                            if (source.broker() == Broker.CONNECTED || source.broker() == Broker.DISCONNECTED) {
                                row.accept(tags(source), source.broker() == Broker.CONNECTED ? 1 : 0);
                            }
                        })));
    }

    private List<MeterFamily> transports() {
        return List.of(
                gauge(
                        "weir.connections",
                        "Open connections of devices",
                        row -> weir.monitoring()
                                .connections()
                                .forEach((transport, open) -> row.accept(Tags.of("transport", transport), open))),
                gauge(
                        "weir.warnings",
                        "Faults that leave this node healthy, such as a file that cannot be reloaded",
                        row -> row.accept(
                                Tags.empty(), weir.monitoring().warnings().size())));
    }

    private List<MeterFamily> outbox() {
        return List.of(
                gauge(
                        "weir.outbox.backlog.events",
                        "Events that hosts have committed, and that are not in their feeds yet",
                        row -> row.accept(Tags.empty(), (double)
                                weir.monitoring().outbox().backlog())),
                gauge(
                        "weir.outbox.backlog.age.seconds",
                        "How long the oldest of them has waited",
                        row -> row.accept(
                                Tags.empty(),
                                weir.monitoring().outbox().backlogAge().toMillis() / 1e3)));
    }

    private List<MeterFamily> consumers() {
        return List.of(
                gauge(
                        "weir.consumer.lag.entries",
                        "How far a consumer is from its feed's end",
                        byConsumer(ConsumerStatus::lag)),
                gauge(
                        "weir.consumer.lag.seconds",
                        "The age of the first entry that it has not handled",
                        byConsumer(consumer -> consumer.lagAge().toMillis() / 1e3)),
                gauge(
                        "weir.consumer.failures",
                        "Its failed attempts since its cursor last moved",
                        byConsumer(ConsumerStatus::failures)),
                gauge(
                        "weir.consumer.last.error.timestamp.seconds",
                        "When it last failed; 0 if never",
                        byConsumer(consumer -> consumer.lastFailure() == null
                                ? 0
                                : consumer.lastFailure().atMs() / 1e3)));
    }

    private Rows bySource(ToDoubleFunction<SourceStatus> value) {
        return row -> weir.sources().status().forEach(source -> row.accept(tags(source), value.applyAsDouble(source)));
    }

    private Rows byConsumer(ToDoubleFunction<ConsumerStatus> value) {
        return row -> weir.monitoring()
                .consumers()
                .forEach(consumer -> row.accept(
                        Tags.of(
                                "consumer",
                                consumer.name(),
                                "feed",
                                consumer.feed().value()),
                        value.applyAsDouble(consumer)));
    }

    private static Tags tags(SourceStatus source) {
        return Tags.of("source", source.name());
    }
}
