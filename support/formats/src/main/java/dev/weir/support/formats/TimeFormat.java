package dev.weir.support.formats;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of time that files and messages have beside RFC 3339, and refuses any that could mean two moments. */
public final class TimeFormat {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?");
    private static final Pattern RFC_3339 =
            Pattern.compile("(?i)[-+\\d]+[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)");
    private static final Map<String, Integer> SHIFT_TO_MS =
            Map.of("seconds", 3, "millis", 0, "micros", -3, "nanos", -6);
    // The years 1982 to 2286. Other numbers are more likely in another unit, or a date such as 202403011200.
    private static final Pattern LIKELY_MS = Pattern.compile("([4-9]\\d{11}|[1-9]\\d{12})(\\.\\d+)?");

    private static final String SERIAL = "serial";
    private static final Pattern SERIAL_DAYS = Pattern.compile("\\d{5}([.,]\\d{1,20})?");
    private static final LocalDateTime SERIAL_ZERO = LocalDate.of(1899, 12, 30).atStartOfDay();

    private static final Pattern ROUNDED = Pattern.compile("(?i)\\d([.,]\\d+)?E\\+?\\d+");
    private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?[-./]\\d\\d?[-./]\\d\\d");
    private static final Pattern DAY_AND_MONTH = Pattern.compile("^(d{1,2}|M{1,2})([-./ ])(d{1,2}|M{1,2})(?![dM])");
    // Abbreviations that mean one offset everywhere, and words of a date that look like one. Any other needs its zone.
    private static final String PLAIN_WORDS = "GMT|[CEW]ES?T|[EP][SD]T|MDT|JST|A[CEW][SD]T|NZ[SD]T|SAT|SEPT|OCT";
    private static final Pattern SHARED_ABBREVIATION =
            Pattern.compile("(?i)(?<![a-z/_])(?!(?:" + PLAIN_WORDS + ")\\b)[a-z]{2,4}T\\b");
    private static final Pattern INTERVAL = Pattern.compile(" \\d\\d?:\\d\\d ?- ?\\d\\d?:\\d\\d$");
    private static final Pattern MONTHS_FOR_MINUTES = Pattern.compile("[Hh]:M|[yd][-./]m");
    private static final List<DateTimeFormatter> ZONE_NAMES = Stream.of("VV", "z", "zzzz")
            .map(name -> DateTimeFormatter.ofPattern(name, Locale.ENGLISH))
            .toList();

    private final @Nullable String format;
    private final @Nullable Integer shift;
    private final boolean serial;
    private final TimePattern pattern;
    private final @Nullable ZoneId zone;
    private final String formatSetting;
    private final String zoneSetting;

    /**
     * Makes one for a file or a source.
     *
     * @param format a unit since 1970, {@code serial} for a spreadsheet's days, or a {@link DateTimeFormatter} pattern;
     *     null for RFC 3339 or milliseconds
     * @param zone of times that name none
     * @param settingPrefix what an error puts before {@code time-format} and {@code time-zone} to name those settings
     */
    public TimeFormat(@Nullable String format, @Nullable ZoneId zone, String settingPrefix) {
        this.formatSetting = settingPrefix + "time-format";
        this.zoneSetting = settingPrefix + "time-zone";
        this.format = format;
        this.shift = format == null ? null : SHIFT_TO_MS.get(format.toLowerCase(Locale.ROOT));
        this.serial = SERIAL.equalsIgnoreCase(format);
        this.pattern = format == null || shift != null || serial ? TimePattern.YEAR_FIRST : compile(format);
        this.zone = zone;
        if (format != null
                && format.endsWith("'Z'")
                && zone != null
                && !zone.normalized().equals(ZoneOffset.UTC)) {
            throw new IllegalArgumentException(
                    formatSetting + ": a quoted 'Z' hides that the times are in UTC; write X in its place");
        }
    }

    /** Tells whether a number is in the years 1982 to 2286 as milliseconds, and so is hardly a date or in another unit. */
    public static boolean isLikelyMilliseconds(String number) {
        return LIKELY_MS.matcher(number).matches();
    }

    private TimePattern compile(String format) {
        if (MONTHS_FOR_MINUTES.matcher(format).find()) {
            throw new IllegalArgumentException(
                    formatSetting + ": in " + Text.quote(format) + ", MM is the month and mm the minute");
        }
        try {
            return TimePattern.of(format);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    formatSetting + ": " + Text.quote(format)
                            + " is not seconds, millis, micros, nanos, serial or a pattern such as 'dd.MM.yyyy HH:mm:ss'",
                    e);
        }
    }

    /** Returns the pattern with day and month exchanged, or null if it does not begin with both as numbers. */
    public @Nullable String withDayAndMonthExchanged() {
        return format == null || !DAY_AND_MONTH.matcher(format).find()
                ? null
                : DAY_AND_MONTH.matcher(format).replaceFirst("$3$2$1");
    }

    /** Tells whether the value is a date by the pattern, whatever its zone. */
    public boolean fitsPattern(String value) {
        try {
            pattern.parse(value.strip());
            return true;
        } catch (DateTimeException e) {
            return false;
        }
    }

    /**
     * Reads a time with all its precision.
     *
     * @param name what an error calls the value, such as its column
     * @throws IllegalArgumentException if it is no time, or an ambiguous one
     */
    public DeviceTime read(String name, String value) {
        List<DeviceTime> moments = moments(name, value);
        if (moments.size() > 1) {
            throw refusal(name, value, "clocks in " + zone + " showed that time twice; write it with its offset");
        }
        return moments.get(0);
    }

    /** As {@link #read}, but returns both moments, the earlier first, for a time in the hour that clocks repeat. */
    public List<DeviceTime> moments(String name, String value) {
        String text = value.strip();
        if (format == null && isWholeMilliseconds(text)) {
            return List.of(DeviceTime.ofMillis(Long.parseLong(text)));
        }
        if (format == null && RFC_3339.matcher(text).matches()) {
            return List.of(DeviceTime.parseRfc3339(name, text));
        }
        if (format == null && INTERVAL.matcher(text).find()) {
            throw refusal(
                    name,
                    text,
                    "that may be an interval; keep only its start or end. For an offset, write the seconds too");
        }
        try {
            if (shift != null || (format == null && NUMBER.matcher(text).matches())) {
                return List.of(sinceEpoch(name, text));
            }
            return inZone(name, text, serial ? fromSerial(text) : pattern.parse(text)).stream()
                    .map(time -> DeviceTime.of(time.toInstant()))
                    .toList();
        } catch (TimePattern.PartialTimeException e) {
            throw refusal(
                    name,
                    text,
                    "in a " + formatSetting + ", the time of day is HH:mm:ss; hh needs an 'a' for AM or PM");
        } catch (DateTimeException | ArithmeticException e) {
            throw refusal(name, text, remedy(text));
        }
    }

    private String remedy(String text) {
        if (ROUNDED.matcher(text).matches()) {
            return "a spreadsheet has rounded this time; take it from the original file";
        }
        if (format != null) {
            return "that is no time in the " + formatSetting + " " + Text.quote(format);
        }
        if (YEAR_LAST.matcher(text).lookingAt()) {
            return "say whether day or month comes first, with a " + formatSetting
                    + " such as 'd/M/yyyy H:mm' or 'M/d/yy h:mm:ss a'";
        }
        return SERIAL_DAYS.matcher(text).matches()
                ? "for a spreadsheet's count of days, give " + formatSetting + " " + SERIAL
                : "write it as 2026-03-01T10:00:00Z, or give a " + formatSetting + " such as 'dd.MM.yyyy HH:mm:ss'";
    }

    /** The commonest form: 13 digits are the years 2001 to 2286, and are never a date. */
    private static boolean isWholeMilliseconds(String text) {
        boolean digits = text.length() == 13 && text.charAt(0) != '0';
        for (int i = 0; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits;
    }

    private DeviceTime sinceEpoch(String name, String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw new DateTimeException("not a number");
        }
        if (shift == null && !LIKELY_MS.matcher(text).matches()) {
            throw refusal(
                    name,
                    text,
                    "name its unit since 1970 with " + formatSetting + " seconds, millis, micros or nanos; give "
                            + SERIAL + " for a spreadsheet's days, or a pattern such as yyyyMMddHHmmss for a date");
        }
        BigDecimal ms = new BigDecimal(text).movePointRight(shift == null ? 0 : shift);
        BigDecimal whole = ms.setScale(0, RoundingMode.FLOOR);
        if (!Times.isWritable(whole.longValueExact())) {
            throw new DateTimeException("in a finer unit");
        }
        return new DeviceTime(
                whole.longValueExact(), ms.subtract(whole).movePointRight(6).intValue());
    }

    /** A fraction of a day is rarely exact, and it takes nine digits to tell milliseconds apart. */
    private static TimePattern.Parsed fromSerial(String text) {
        if (!SERIAL_DAYS.matcher(text).matches()) {
            throw new DateTimeException("not a count of days");
        }
        var days = new BigDecimal(text.replace(',', '.'));
        long ms = days.multiply(BigDecimal.valueOf(86_400))
                .setScale(days.scale() < 9 ? 0 : 3, RoundingMode.HALF_UP)
                .movePointRight(3)
                .longValueExact();
        return new TimePattern.Parsed(SERIAL_ZERO.plus(ms, ChronoUnit.MILLIS), days.scale() > 0, null);
    }

    private List<ZonedDateTime> inZone(String name, String text, TimePattern.Parsed parsed) {
        ZoneId named = parsed.zone();
        if (named != null) {
            return named.getRules().isFixedOffset()
                            && !SHARED_ABBREVIATION.matcher(text).find()
                    ? List.of(parsed.local().atZone(named))
                    : List.of(byZoneName(name, text, parsed));
        }
        if (zone == null) {
            throw refusal(name, text, "it names no zone; give a " + zoneSetting + " such as UTC or Europe/Berlin");
        }
        List<ZonedDateTime> moments = shownIn(zone, parsed);
        if (moments.isEmpty()) {
            throw refusal(
                    name,
                    text,
                    "clocks in " + zone + " skipped that time; if the device keeps winter time, give its offset as the "
                            + zoneSetting);
        }
        return moments;
    }

    /** The parser takes CET and CEST for the same zone, and CST for one of several, so the name is checked here. */
    private ZonedDateTime byZoneName(String name, String text, TimePattern.Parsed parsed) {
        return Stream.of(zone, SHARED_ABBREVIATION.matcher(text).find() ? null : parsed.zone())
                .filter(Objects::nonNull)
                .map(candidate -> shownIn(candidate, parsed).stream()
                        .filter(time -> namesZoneOf(time, text))
                        .toList())
                .filter(moments -> moments.size() == 1)
                .findFirst()
                .orElseThrow(() -> refusal(
                        name,
                        text,
                        "that zone's name does not settle the offset; give a " + zoneSetting
                                + " whose clocks had that name then, or write the offset"))
                .get(0);
    }

    private static boolean namesZoneOf(ZonedDateTime time, String text) {
        return ZONE_NAMES.stream()
                .map(names -> "(?i)(?<![a-z])" + Pattern.quote(names.format(time)) + "(?![a-z])")
                .anyMatch(word -> Pattern.compile(word).matcher(text).find());
    }

    /** Returns each moment at which the zone's clocks showed this time. A date alone is the start of its day. */
    private static List<ZonedDateTime> shownIn(ZoneId zone, TimePattern.Parsed parsed) {
        LocalDateTime local = parsed.local();
        return parsed.hasTimeOfDay()
                ? zone.getRules().getValidOffsets(local).stream()
                        .map(offset -> ZonedDateTime.ofStrict(local, offset, zone))
                        .toList()
                : List.of(local.atZone(zone));
    }

    private static IllegalArgumentException refusal(String name, String text, String remedy) {
        return new IllegalArgumentException(name + " is " + Text.quote(text) + ": " + remedy);
    }
}
