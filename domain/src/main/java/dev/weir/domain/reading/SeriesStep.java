package dev.weir.domain.reading;

import dev.weir.domain.internal.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * How a series divides time. Steps of days start at the zone's midnight, and so may have 23 or 25 hours; they are
 * counted from a Monday, so that those of seven days are weeks. All other steps have a fixed length, and are counted from
 * 1970-01-01T00:00Z.
 */
public final class SeriesStep {
    /** The most steps that a series may span, with or without numbers. */
    public static final int MAX_STEPS = 10_000;

    private static final Pattern FORM = Pattern.compile("([1-9][0-9]{0,5})([smhd])");
    private static final long A_MONDAY = LocalDate.of(1970, 1, 5).toEpochDay();

    private final int amount;
    private final ChronoUnit unit;
    private final ZoneId zone;
    private final String text;

    private SeriesStep(int amount, ChronoUnit unit, ZoneId zone, String text) {
        this.amount = amount;
        this.unit = unit;
        this.zone = zone;
        this.text = text;
    }

    /**
     * Reads a step such as {@code 30s}, {@code 15m}, {@code 1h} or {@code 1d}.
     *
     * @throws IllegalArgumentException for anything else
     */
    public static SeriesStep parse(String text, ZoneId zone) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("the step is " + Text.quote(text)
                    + "; it must be a number from 1 to 999999 and then s, m, h or d, as in 15m");
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return new SeriesStep(Integer.parseInt(parts.group(1)), unit, zone, text);
    }

    /**
     * Returns the start of each step that the period touches, in ascending order.
     *
     * @throws IllegalArgumentException for more than {@value #MAX_STEPS} steps
     */
    public long[] startsMs(long firstMs, long lastMs) {
        long first = numberOf(firstMs);
        long last = numberOf(lastMs);
        if (last - first >= MAX_STEPS) {
            throw new IllegalArgumentException("from " + Instant.ofEpochMilli(firstMs) + " to "
                    + Instant.ofEpochMilli(lastMs) + " there are " + (last - first + 1) + " steps of " + text
                    + ", over the limit of " + MAX_STEPS + "; ask for a shorter period or a longer step");
        }
        // A zone may skip a whole day.
        return LongStream.rangeClosed(first, last).map(this::startMs).distinct().toArray();
    }

    private long numberOf(long timeMs) {
        if (unit != ChronoUnit.DAYS) {
            return Math.floorDiv(timeMs, lengthMs());
        }
        long day = LocalDate.ofInstant(Instant.ofEpochMilli(timeMs), zone).toEpochDay();
        long number = Math.floorDiv(day - A_MONDAY, amount);
        // Where clocks go back across midnight, the next day has begun already.
        return startMs(number + 1) <= timeMs ? number + 1 : number;
    }

    private long startMs(long number) {
        return unit == ChronoUnit.DAYS
                ? LocalDate.ofEpochDay(A_MONDAY + number * amount)
                        .atStartOfDay(zone)
                        .toInstant()
                        .toEpochMilli()
                : number * lengthMs();
    }

    private long lengthMs() {
        return amount * unit.getDuration().toMillis();
    }

    @Override
    public String toString() {
        return text;
    }
}
