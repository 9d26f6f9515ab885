package dev.weir.application;

import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.SeriesPoint;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up a device's numbers by step, in whatever order they come. It holds a few numbers for each step. */
final class Series {
    // Decimals add up without rounding. These bounds keep a sum to some hundred digits, whatever a device sends.
    private static final MathContext DIGITS = new MathContext(40);
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Double.MAX_VALUE);
    private static final int LARGEST_MAGNITUDE = 309;
    private static final int SMALLEST_MAGNITUDE = -324;

    private final long[] startsMs;
    private final @Nullable Step[] steps;

    /** @param startsMs in ascending order */
    Series(long[] startsMs) {
        this.startsMs = startsMs;
        this.steps = new Step[startsMs.length];
    }

    /** Leaves out null, and what is not finite as a {@code double}. */
    void add(HistoryCursor place, @Nullable Number number) {
        BigDecimal value = number == null ? null : decimal(number);
        if (value == null) {
            return;
        }
        int found = Arrays.binarySearch(startsMs, place.timeMs());
        int index = found >= 0 ? found : -found - 2;
        Step step = steps[index];
        if (step == null) {
            steps[index] = new Step(place, value);
        } else {
            step.add(place, value);
        }
    }

    List<SeriesPoint> points() {
        var points = new ArrayList<SeriesPoint>();
        for (int i = 0; i < steps.length; i++) {
            Step step = steps[i];
            if (step != null) {
                points.add(step.point(Instant.ofEpochMilli(startsMs[i])));
            }
        }
        return points;
    }

    private static @Nullable BigDecimal decimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return bounded(decimal);
        }
        return Double.isFinite(number.doubleValue()) ? bounded(new BigDecimal(number.toString())) : null;
    }

    private static @Nullable BigDecimal bounded(BigDecimal value) {
        long magnitude = (long) value.precision() - value.scale();
        if (magnitude < SMALLEST_MAGNITUDE || (value.signum() == 0 && magnitude > 1)) {
            return BigDecimal.ZERO;
        }
        return magnitude >= LARGEST_MAGNITUDE && value.abs().compareTo(LARGEST) > 0 ? null : value.round(DIGITS);
    }

    private static final class Step {
        private long count = 1;
        private BigDecimal min;
        private BigDecimal max;
        private BigDecimal sum;
        private BigDecimal first;
        private BigDecimal last;
        private HistoryCursor firstPlace;
        private HistoryCursor lastPlace;

        Step(HistoryCursor place, BigDecimal value) {
            min = value;
            max = value;
            sum = value;
            first = value;
            last = value;
            firstPlace = place;
            lastPlace = place;
        }

        void add(HistoryCursor place, BigDecimal value) {
            count++;
            min = min.min(value);
            max = max.max(value);
            sum = sum.add(value);
            if (place.compareTo(lastPlace) > 0) {
                lastPlace = place;
                last = value;
            } else if (place.compareTo(firstPlace) < 0) {
                firstPlace = place;
                first = value;
            }
        }

        SeriesPoint point(Instant time) {
            return new SeriesPoint(time, count, min, max, sum, first, last);
        }
    }
}
