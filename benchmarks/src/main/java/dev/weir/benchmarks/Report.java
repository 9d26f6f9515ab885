package dev.weir.benchmarks;

import java.util.List;
import java.util.Locale;

/** Prints figures as they come, since a run takes minutes. */
public final class Report {
    private Report() {}

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    public static void line(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    /** Prints whether the figures above meet a target. */
    static void target(boolean met, String target) {
        line("%s%s", verdict(met), target);
    }

    public static String verdict(boolean met) {
        return met ? "met     " : "MISSED  ";
    }

    public static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    /** Of two middle values, this is their mean. */
    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    static String spread(List<Double> waitsMs) {
        return String.format(
                Locale.ROOT,
                "median %.1f ms, p99 %.1f ms, max %.1f ms",
                median(waitsMs),
                percentile(waitsMs, 99),
                percentile(waitsMs, 100));
    }

    public static double percentile(List<Double> values, double percent) {
        List<Double> sorted = values.stream().sorted().toList();
        return sorted.get(Math.max(0, (int) Math.ceil(sorted.size() * percent / 100) - 1));
    }

    /** A figure from a run that lost or doubled a reading is worth nothing. */
    public static void require(boolean holds, Object otherwise) {
        if (!holds) {
            throw new IllegalStateException("the run is void: " + otherwise);
        }
    }
}
