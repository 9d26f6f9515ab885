package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One measure, with a value for each round. */
record Figure(String label, String unit, List<Double> values) {
    static final String PER_SECOND = "/s";

    double median() {
        return Report.median(values);
    }

    double min() {
        return Collections.min(values);
    }

    double max() {
        return Collections.max(values);
    }

    Figure print() {
        Report.line("%s", this);
        return this;
    }

    static String format(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.2f" : "%,.0f", value);
    }

    @Override
    public String toString() {
        String spread = values.size() == 1 ? "" : " (" + format(min()) + " to " + format(max()) + ")";
        return label + ": " + format(median()) + unit + spread;
    }
}
