package dev.weir.domain.reading;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;

/**
 * The numbers in one step of a series. All but the average are exact.
 *
 * @param time the start of the step
 * @param first by the order of the device's history, as is {@code last}
 */
public record SeriesPoint(
        Instant time, long count, BigDecimal min, BigDecimal max, BigDecimal sum, BigDecimal first, BigDecimal last) {
    private static final int DIGITS_OF_A_DOUBLE = 17;

    /** Returns the mean, to 17 significant digits or to those of the sum, whichever is more. */
    public BigDecimal avg() {
        return sum.divide(BigDecimal.valueOf(count), new MathContext(Math.max(DIGITS_OF_A_DOUBLE, sum.precision())));
    }
}
