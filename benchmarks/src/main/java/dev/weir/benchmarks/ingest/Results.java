package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A run's figures, and how they stand to their targets. */
final class Results {
    private final Map<String, Figure> figures = new LinkedHashMap<>();
    private final List<String> comparisons = new ArrayList<>();
    private final Map<String, Chart.Bar> bars = new LinkedHashMap<>();

    /** Measures a figure unless this run has it already. */
    Figure once(String label, Callable<Figure> measurement) throws Exception {
        Figure known = figures.get(label);
        if (known == null) {
            Report.line("%s ...", label);
            known = measurement.call();
            figures.put(label, known);
        }
        return known;
    }

    Optional<Figure> known(String label) {
        return Optional.ofNullable(figures.get(label));
    }

    void atLeast(Figure figure, double times, Figure other) {
        compare(figure.median() >= times * other.median(), ratio(figure, other), "at least %.2f x", times);
    }

    void atMost(Figure figure, double limit) {
        String measured = figure.label() + ": " + Figure.format(figure.median()) + figure.unit();
        compare(figure.median() <= limit, measured, "at most %.0f" + figure.unit(), limit);
    }

    /** States a ratio that has no target. */
    void cost(Figure figure, Figure other) {
        add("        " + ratio(figure, other));
    }

    void draw(Chart.Bar bar) {
        bars.put(bar.figure().label(), bar);
    }

    List<Chart.Bar> bars() {
        return List.copyOf(bars.values());
    }

    void printSummary() {
        Report.line("%nMedians, with the least and the greatest round:");
        figures.values().forEach(Figure::print);
        Report.line("");
        comparisons.forEach(line -> Report.line("%s", line));
    }

    private void compare(boolean met, String measured, String targetFormat, double target) {
        add(Report.verdict(met) + measured + "; target " + String.format(Locale.ROOT, targetFormat, target));
    }

    private void add(String comparison) {
        comparisons.add(comparison);
        Report.line("%s", comparison);
    }

    private static String ratio(Figure figure, Figure other) {
        return String.format(
                Locale.ROOT, "%s = %.2f x %s", figure.label(), figure.median() / other.median(), other.label());
    }
}
