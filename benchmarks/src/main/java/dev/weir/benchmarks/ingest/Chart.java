package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Draws rates as bars on one scale: each a median, with a line from the least round to the greatest. */
final class Chart {
    private static final int WIDTH = 860;
    private static final int MARGIN = 16;
    private static final int BARS_FROM = 250;
    private static final int LONGEST_BAR = 520;
    private static final int ROW = 26;

    private final StringBuilder shapes = new StringBuilder();
    private final double pixelsPerUnit;
    private int y = MARGIN;

    private Chart(double greatest) {
        pixelsPerUnit = LONGEST_BAR / greatest;
    }

    static void write(List<Bar> bars, Path file) throws IOException {
        if (bars.isEmpty()) {
            Report.line("No chart: it shows burst and sustained, and neither was run.");
            return;
        }
        var chart = new Chart(
                bars.stream().mapToDouble(bar -> bar.figure().max()).max().orElseThrow());
        for (String group : bars.stream().map(Bar::group).distinct().toList()) {
            chart.text(MARGIN, "font-weight=\"bold\"", group);
            chart.y += ROW;
            bars.stream()
                    .filter(bar -> bar.group().equals(group))
                    .sorted(Comparator.comparingDouble(bar -> -bar.figure().median()))
                    .forEach(chart::draw);
            chart.y += ROW / 2;
        }
        chart.text(MARGIN, "font-size=\"12\"", "Bars are medians. Lines run from the slowest round to the fastest.");
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.writeString(file, chart.svg());
        Report.line("The chart is in %s", file);
    }

    private void draw(Bar bar) {
        Figure figure = bar.figure();
        text(BARS_FROM - 8, "text-anchor=\"end\"", bar.name());
        shapes.append(String.format(
                Locale.ROOT,
                """
                <rect x="%d" y="%d" width="%d" height="18" fill="%s"/>
                <path d="M%d %dH%d" stroke="#1f2328"/>
                """,
                BARS_FROM,
                y + 2,
                x(figure.median()) - BARS_FROM,
                bar.isWeir() ? "#2b8cbe" : "#b8bec6",
                x(figure.min()),
                y + 11,
                x(figure.max())));
        text(x(figure.max()) + 6, "font-size=\"13\"", Figure.format(figure.median()));
        y += ROW;
    }

    private int x(double value) {
        return BARS_FROM + (int) Math.round(value * pixelsPerUnit);
    }

    private void text(int x, String style, String words) {
        shapes.append("<text x=\"" + x + "\" y=\"" + (y + 16) + "\" " + style + ">" + words + "</text>\n");
    }

    private String svg() {
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" role="img"
                 font-family="sans-serif" font-size="14" fill="#1f2328">
                <title>Readings a second, Weir beside its peers</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """, WIDTH, y + ROW + MARGIN, shapes);
    }

    record Bar(String group, String name, boolean isWeir, Figure figure) {}
}
