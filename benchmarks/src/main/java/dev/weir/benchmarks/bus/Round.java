package dev.weir.benchmarks.bus;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** What a load generator counted, and the CPU time that the server used meanwhile. */
record Round(Map<String, Double> figures, Duration serverCpu) {
    double figure(String name) {
        return Objects.requireNonNull(figures.get(name), name);
    }

    double perSecond() {
        return figure("done") / figure("seconds");
    }

    double lost() {
        return figure("lost");
    }

    double cpuNanosEach() {
        return (double) serverCpu.toNanos() / figure("done");
    }
}
