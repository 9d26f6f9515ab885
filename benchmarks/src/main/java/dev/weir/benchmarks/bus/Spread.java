package dev.weir.benchmarks.bus;

import java.util.Locale;
import java.util.stream.DoubleStream;

/** One figure over the rounds. */
record Spread(double least, double median, double most) {
    static Spread of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        int last = sorted.length - 1;
        return new Spread(sorted[0], (sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[last]);
    }

    String text(int decimals) {
        String number = "%,." + decimals + "f";
        return least == most
                ? String.format(Locale.ROOT, number, median)
                : String.format(Locale.ROOT, number + " (" + number + " to " + number + ")", median, least, most);
    }
}
