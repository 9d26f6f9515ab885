package dev.weir.benchmarks.bus;

import dev.weir.benchmarks.Report;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** One figure over the rounds. */
record Spread(double least, double median, double most) {
    static Spread of(DoubleStream values) {
        List<Double> all = values.boxed().toList();
        return new Spread(Collections.min(all), Report.median(all), Collections.max(all));
    }

    String text(int decimals) {
        String number = "%,." + decimals + "f";
        return least == most
                ? String.format(Locale.ROOT, number, median)
                : String.format(Locale.ROOT, number + " (" + number + " to " + number + ")", median, least, most);
    }
}
