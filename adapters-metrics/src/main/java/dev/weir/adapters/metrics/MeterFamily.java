package dev.weir.adapters.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import java.util.function.ToDoubleFunction;

/** Meters of one name whose tags come and go, as sources and consumers do. Each shows its value at the last refresh. */
final class MeterFamily {

    private final Meter.Type type;
    private final String name;
    private final String help;
    private final Rows rows;
    private final Map<Tags, Meter> meters = new HashMap<>();
    private volatile Map<Tags, Double> values = Map.of();

    private MeterFamily(Meter.Type type, String name, String help, Rows rows) {
        this.type = type;
        this.name = name;
        this.help = help;
        this.rows = rows;
    }

    static MeterFamily gauge(String name, String help, Rows rows) {
        return new MeterFamily(Meter.Type.GAUGE, name, help, rows);
    }

    static MeterFamily counter(String name, String help, Rows rows) {
        return new MeterFamily(Meter.Type.COUNTER, name, help, rows);
    }

    synchronized void refresh(MeterRegistry registry) {
        var current = new HashMap<Tags, Double>();
        rows.reportTo(current::put);
        for (Tags tags : List.copyOf(meters.keySet())) {
            if (!current.containsKey(tags)) {
                registry.remove(requireNonNull(meters.remove(tags)));
            }
        }
        values = current;
        current.keySet().forEach(tags -> meters.computeIfAbsent(tags, added -> register(registry, added)));
    }

    private Meter register(MeterRegistry registry, Tags tags) {
        ToDoubleFunction<MeterFamily> value = family -> family.values.getOrDefault(tags, 0.0);
        return type == Meter.Type.COUNTER
                ? FunctionCounter.builder(name, this, value)
                        .description(help)
                        .tags(tags)
                        .register(registry)
                : Gauge.builder(name, this, value).description(help).tags(tags).register(registry);
    }

    /** Reports the tags and the value of each meter that should exist now. */
    interface Rows {
        void reportTo(ObjDoubleConsumer<Tags> row);
    }
}
