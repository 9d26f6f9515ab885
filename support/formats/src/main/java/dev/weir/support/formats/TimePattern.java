package dev.weir.support.formats;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses a date and a time of day as a clock showed them, and leaves it to the caller to find the moment. */
final class TimePattern {
    /** With the year first, day and month cannot be confused. */
    static final TimePattern YEAR_FIRST = new TimePattern(new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("[-M-d][/M/d][['T'][' '][h:mm[:ss][' ']a][H:mm[:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .optionalEnd()
            .optionalEnd()
            .appendPattern("[' '][XXX][XX][X][z]"));

    private static final Pattern END_OF_DAY = Pattern.compile("(?<=[ T])24(?=:00(:00([.,]0+)?)?(?![\\d:.,]))");
    private static final Pattern SPACES = Pattern.compile("\\p{Zs}");

    private final DateTimeFormatter formatter;

    private TimePattern(DateTimeFormatterBuilder pattern) {
        formatter = pattern.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    /** Throws {@link IllegalArgumentException} if this is no {@link DateTimeFormatter} pattern. */
    static TimePattern of(String pattern) {
        return new TimePattern(new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(withPlainSpaces(pattern))
                .parseDefaulting(ChronoField.ERA, 1));
    }

    /** Browsers and spreadsheets put a narrow space before AM and PM. */
    private static String withPlainSpaces(String text) {
        return SPACES.matcher(text).replaceAll(" ");
    }

    /** Throws {@link DateTimeException} if the text does not fit. 24:00 is the end of its day. */
    Parsed parse(String written) {
        String text = withPlainSpaces(written);
        try {
            return resolve(formatter.parse(text), 0);
        } catch (DateTimeParseException e) {
            Matcher endOfDay = END_OF_DAY.matcher(text);
            if (!endOfDay.find()) {
                throw e;
            }
            return resolve(formatter.parse(endOfDay.replaceFirst("00")), 1);
        }
    }

    private static Parsed resolve(TemporalAccessor fields, int daysLater) {
        LocalDate date = LocalDate.from(fields).plusDays(daysLater);
        LocalTime time = fields.query(TemporalQueries.localTime());
        if (time == null
                && Arrays.stream(ChronoField.values()).anyMatch(f -> f.isTimeBased() && fields.isSupported(f))) {
            throw new PartialTimeException();
        }
        if (date.getYear() < 100) {
            throw new DateTimeException("the year has no century");
        }
        ZoneId offset = fields.query(TemporalQueries.offset());
        return new Parsed(
                date.atTime(time == null ? LocalTime.MIDNIGHT : time),
                time != null,
                offset == null ? fields.query(TemporalQueries.zoneId()) : offset);
    }

    /**
     * What a text says.
     *
     * @param zone its offset, or else the zone that it names
     */
    record Parsed(
            LocalDateTime local,
            boolean hasTimeOfDay,
            @Nullable ZoneId zone) {}

    /** The pattern reads parts of a time of day that do not add up to one. */
    static final class PartialTimeException extends DateTimeException {
        private static final long serialVersionUID = 1;

        PartialTimeException() {
            super("the time of day is incomplete");
        }
    }
}
