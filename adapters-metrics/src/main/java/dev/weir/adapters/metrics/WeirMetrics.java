package dev.weir.adapters.metrics;

import dev.weir.application.Weir;
import dev.weir.domain.monitoring.Answer;
import dev.weir.domain.monitoring.Diagnosis;
import dev.weir.domain.monitoring.MessageCounts;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.monitoring.Overview;
import dev.weir.domain.monitoring.Sample;
import dev.weir.domain.monitoring.Step;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Weir's metrics, for any Micrometer registry. Reading them never waits for storage.
 *
 * <pre>{@code
 * var metrics = new WeirMetrics();
 * Weir weir = Weir.builder(storage).monitor(metrics).build();
 * metrics.watch(weir);
 * metrics.bindTo(registry);
 * }</pre>
 */
public final class WeirMetrics implements Monitor, MeterBinder {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 250, 1_000, 2_500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final CompositeMeterRegistry registry = new CompositeMeterRegistry();
    private final List<MeterFamily> families = new CopyOnWriteArrayList<>();
    private final Map<Step, Timer> timers = new EnumMap<>(Step.class);
    private volatile boolean bound;
    private volatile @Nullable Overview last;

    /** The meters are made once there is a registry for them. */
    @Override
    public synchronized void bindTo(MeterRegistry target) {
        registry.add(target);
        if (!bound) {
            registerAll();
            bound = true;
            refresh();
        }
    }

    private void registerAll() {
        for (Step step : Step.values()) {
            registerStep(step);
        }
        registerAdmission();
        registerLedger();
        gauge(
                "weir.healthy",
                "1 while this node can do its roles",
                Tags.empty(),
                overview -> flag(overview.now().problems().isEmpty()));
        for (Diagnosis.Condition condition : Diagnosis.Condition.values()) {
            gauge(
                    "weir.condition",
                    "1 for the condition that this node is in",
                    tag("condition", condition),
                    overview -> flag(overview.diagnosis().condition() == condition));
        }
    }

    @Override
    public void worked(Step step, long messages, long nanos) {
        if (bound) {
            Objects.requireNonNull(timers.get(step)).record(nanos, TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void sampled(Overview overview) {
        last = overview;
        refresh();
    }

    /** Adds the metrics of the node's sources, connections, warnings, outbox and consumers. */
    public void watch(Weir weir) {
        families.addAll(new NodeMetrics(weir).families());
        refresh();
    }

    void refresh() {
        if (bound) {
            families.forEach(family -> family.refresh(registry));
        }
    }

    private static Tags tag(String key, Enum<?> value) {
        return Tags.of(key, value.name().toLowerCase(Locale.ROOT));
    }

    private void registerStep(Step step) {
        Tags tags = tag("step", step);
        counter(
                "weir.step.messages",
                "Messages or entries that passed the step",
                tags,
                now -> now.work(step).messages());
        counter(
                "weir.step.busy.seconds",
                "Time that the step was at work",
                tags,
                now -> now.work(step).busyNanos() / 1e9);
        gauge(
                "weir.bottleneck",
                "1 for the step that holds the rest up",
                tags,
                overview -> flag(overview.diagnosis().bottleneck() == step));
        if (step != Step.VERIFY) {
            timers.put(
                    step,
                    Timer.builder("weir.step.batch")
                            .description("The time of one call to storage")
                            .tags(tags)
                            .serviceLevelObjectives(BUCKETS)
                            .register(registry));
        }
    }

    private void registerAdmission() {
        for (Answer answer : Answer.values()) {
            counter(
                    "weir.answered.messages",
                    "Messages by what their device was told",
                    tag("answer", answer),
                    now -> now.messages(answer));
        }
        counter("weir.duplicates", "Duplicates that this node found", Tags.empty(), Sample::duplicates);
        gauge(
                "weir.pressure",
                "Load as a share of its limit: pacing from 0.5, refusing from 1",
                Tags.empty(),
                overview -> overview.now().pressure().level());
        gauge(
                "weir.backlog.messages",
                "Messages staged and not yet settled",
                Tags.empty(),
                overview -> overview.now().backlog());
        gauge(
                "weir.backlog.age.seconds",
                "How long the oldest of them has waited",
                Tags.empty(),
                overview -> overview.now().backlogAgeMs() / 1e3);
    }

    private void registerLedger() {
        Map.<String, ToDoubleFunction<MessageCounts>>of(
                        "backlog", MessageCounts::backlog,
                        "stored", ledger -> ledger.totals().stored(),
                        "duplicate", ledger -> ledger.totals().duplicates(),
                        "quarantined", ledger -> ledger.totals().quarantined(),
                        "erased", ledger -> ledger.totals().erased(),
                        "dropped", ledger -> ledger.totals().dropped())
                .forEach((place, count) -> gauge(
                        "weir.ledger.messages",
                        "Where all that was ever staged is; the same on each node of a store",
                        Tags.of("place", place),
                        overview -> {
                            MessageCounts ledger = overview.now().ledger();
                            return ledger == null ? Double.NaN : count.applyAsDouble(ledger);
                        }));
    }

    private void counter(String name, String help, Tags tags, ToDoubleFunction<Sample> value) {
        FunctionCounter.builder(name, this, monitor -> monitor.read(overview -> value.applyAsDouble(overview.now()), 0))
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private void gauge(String name, String help, Tags tags, ToDoubleFunction<Overview> value) {
        Gauge.builder(name, () -> read(value, Double.NaN))
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private double read(ToDoubleFunction<Overview> value, double beforeTheFirstSample) {
        Overview overview = last;
        return overview == null ? beforeTheFirstSample : value.applyAsDouble(overview);
    }

    private static double flag(boolean set) {
        return set ? 1 : 0;
    }
}
