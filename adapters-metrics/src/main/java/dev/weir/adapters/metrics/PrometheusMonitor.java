package dev.weir.adapters.metrics;

import dev.weir.application.Weir;
import dev.weir.domain.Internal;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.monitoring.Overview;
import dev.weir.domain.monitoring.Step;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** {@link WeirMetrics} and the JVM's, in a Prometheus registry of their own. It needs micrometer-registry-prometheus. */
@Internal
public final class PrometheusMonitor implements Monitor {

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final WeirMetrics metrics = new WeirMetrics();

    public PrometheusMonitor() {
        List.of(
                        metrics,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(this::add);
    }

    @Override
    public void worked(Step step, long messages, long nanos) {
        metrics.worked(step, messages, nanos);
    }

    @Override
    public void sampled(Overview overview) {
        metrics.sampled(overview);
    }

    /** Adds meters of other parts to those that are scraped. */
    public void add(MeterBinder meters) {
        meters.bindTo(registry);
    }

    /** See {@link WeirMetrics#watch}. */
    public void add(Weir weir) {
        metrics.watch(weir);
    }

    /** Returns all metrics in Prometheus's text format. */
    public String scrape() {
        metrics.refresh();
        return registry.scrape();
    }
}
