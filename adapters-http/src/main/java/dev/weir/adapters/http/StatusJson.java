package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.domain.feed.ConsumerFailure;
import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.OutboxStatus;
import dev.weir.domain.monitoring.Answer;
import dev.weir.domain.monitoring.Diagnosis;
import dev.weir.domain.monitoring.Overview;
import dev.weir.domain.monitoring.Sample;
import dev.weir.domain.monitoring.Span;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.reception.Pressure;
import dev.weir.domain.source.SourceStatus;
import dev.weir.support.formats.Times;
import dev.weir.support.web.Reply;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** The parts of {@code /status} and {@code /pipeline}. */
final class StatusJson {
    // Slow settlements end seconds apart, and would plot as spikes.
    private static final int SMOOTHING_SAMPLES = 3;

    private StatusJson() {}

    static ObjectNode diagnosis(Overview overview) {
        Diagnosis diagnosis = overview.diagnosis();
        Step bottleneck = diagnosis.bottleneck();
        OptionalLong drainMs = overview.drainMs();
        return Reply.object()
                .put("summary", diagnosis.summary())
                .put("condition", nameOf(diagnosis.condition()))
                .put("bottleneck", bottleneck == null ? null : nameOf(bottleneck))
                .put("drainMs", drainMs.isPresent() ? Long.valueOf(drainMs.getAsLong()) : null);
    }

    static ObjectNode ledger(long backlog, long backlogAgeMs, Tally totals) {
        return Reply.object()
                .put("staged", backlog + totals.total())
                .put("backlog", backlog)
                .put("backlogAgeMs", backlogAgeMs)
                .put("stored", totals.stored())
                .put("duplicates", totals.duplicates())
                .put("quarantined", totals.quarantined())
                .put("erased", totals.erased())
                .put("dropped", totals.dropped());
    }

    static ObjectNode throttling(Pressure pressure) {
        return Reply.object()
                .put("stage", nameOf(pressure.stage()))
                .put("reason", pressure.stage() == Pressure.Stage.OPEN ? null : nameOf(pressure.source()))
                .put("level", rounded(pressure.level()));
    }

    static ArrayNode steps(Span span) {
        ArrayNode steps = Reply.array();
        for (Step step : Step.values()) {
            steps.addObject()
                    .put("step", nameOf(step))
                    .put("perSecond", rounded(span.perSecond(step)))
                    .put("batchMs", rounded(span.batchMs(step)))
                    .put("busy", rounded(span.busy(step)));
        }
        return steps;
    }

    static ArrayNode sources(List<SourceStatus> statuses) {
        ArrayNode sources = Reply.array();
        for (SourceStatus source : statuses) {
            sources.addObject()
                    .put("name", source.name())
                    .put("received", source.received())
                    .put("stored", source.settled().stored())
                    .put("duplicates", source.settled().duplicates())
                    .put("ignored", source.ignored())
                    .put("quarantined", source.settled().quarantined())
                    .put("unidentified", source.unidentified())
                    .put("lastError", source.lastError())
                    .put("lastErrorAt", source.lastError() == null ? null : Times.text(source.lastErrorAtMs()))
                    .put("broker", source.broker() == SourceStatus.Broker.NONE ? null : nameOf(source.broker()));
        }
        return sources;
    }

    static ObjectNode outbox(OutboxStatus outbox) {
        ObjectNode json = Reply.object()
                .put("backlog", outbox.backlog())
                .put("backlogAgeMs", outbox.backlogAge().toMillis());
        outbox.missingFeeds().stream().map(FeedName::value).sorted().forEach(json.putArray("missingFeeds")::add);
        return json;
    }

    static ArrayNode consumers(List<ConsumerStatus> statuses) {
        ArrayNode consumers = Reply.array();
        for (ConsumerStatus consumer : statuses) {
            ObjectNode json = consumers
                    .addObject()
                    .put("name", consumer.name())
                    .put("feed", consumer.feed().value())
                    .put("cursor", consumer.cursor().text())
                    .put("lag", consumer.lag())
                    .put("lagAgeMs", consumer.lagAge().toMillis())
                    .put("failures", consumer.failures());
            ConsumerFailure last = consumer.lastFailure();
            if (last != null) {
                Cursor entry = last.entry();
                json.putObject("lastError")
                        .put("message", last.error())
                        .put("at", Times.text(last.atMs()))
                        .put("entry", entry == null ? null : entry.text());
            }
        }
        return consumers;
    }

    static ObjectNode answers(Span span) {
        ObjectNode answers = Reply.object();
        for (Answer answer : Answer.values()) {
            answers.put(nameOf(answer), rounded(span.perSecond(answer)));
        }
        return answers;
    }

    static ArrayNode history(List<Sample> samples) {
        ArrayNode history = Reply.array();
        for (int i = 1; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            var span = new Span(samples.get(Math.max(0, i - SMOOTHING_SAMPLES)), sample);
            history.addObject()
                    .put("atMs", sample.atMs())
                    .put("staged", rounded(span.perSecond(Step.STAGE)))
                    .put("settled", rounded(span.perSecond(Step.STORE)))
                    .put("deferred", rounded(span.perSecond(Answer.DEFERRED) + span.perSecond(Answer.UNAVAILABLE)))
                    .put("backlog", sample.backlog())
                    .put("throttling", nameOf(sample.pressure().stage()));
        }
        return history;
    }

    static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
