package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.regex.Pattern;

/** Times in RFC 3339. */
public final class Times {
    private static final long FIRST_MS = Instant.parse("0000-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_MS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    private static final int DAY_MS = 86_400_000;
    private static final Pattern EPOCH_MS = Pattern.compile("-?[0-9]+");

    private Times() {}

    /** Tells whether the time is in the years 0 to 9999, which are all that RFC 3339 has. */
    public static boolean isWritable(long epochMs) {
        return epochMs >= FIRST_MS && epochMs <= LAST_MS;
    }

    /** Writes a {@linkplain #isWritable writable} device time with all its precision. */
    public static String text(DeviceTime time) {
        return time.nanos() > 0 ? time.toInstant().toString() : text(time.epochMs());
    }

    /** Writes a {@linkplain #isWritable writable} time as {@link Instant#toString} does, but several times faster. */
    public static String text(long epochMs) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochMs, DAY_MS));
        int ms = Math.floorMod(epochMs, DAY_MS);
        byte[] text = "0000-00-00T00:00:00.000Z".getBytes(ISO_8859_1);
        digits(text, 3, date.getYear());
        digits(text, 6, date.getMonthValue());
        digits(text, 9, date.getDayOfMonth());
        digits(text, 12, ms / 3_600_000);
        digits(text, 15, ms / 60_000 % 60);
        digits(text, 18, ms / 1000 % 60);
        digits(text, 22, ms % 1000);
        int length = ms % 1000 == 0 ? 20 : 24;
        text[length - 1] = 'Z';
        return new String(text, 0, length, ISO_8859_1);
    }

    private static void digits(byte[] text, int last, int value) {
        int at = last;
        for (int rest = value; rest > 0; rest /= 10) {
            text[at--] = (byte) ('0' + rest % 10);
        }
    }

    /**
     * Reads an end of a time range from a query: RFC 3339, whose seconds may be left out, or milliseconds since 1970.
     * An offset's plus may have become a space.
     */
    public static long parse(String parameter, String text) {
        try {
            if (EPOCH_MS.matcher(text).matches()) {
                return Long.parseLong(text);
            }
            String time = text.replaceFirst("^(.{10}) ", "$1T").replace(' ', '+');
            return OffsetDateTime.parse(time).toInstant().toEpochMilli();
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(
                    parameter + " is " + Text.quote(text)
                            + "; it must be a time such as 2026-03-01T10:00:00Z, or milliseconds since 1970",
                    e);
        }
    }

    /** Reads a zone's name or offset, and throws {@link IllegalArgumentException} for anything else. */
    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text.strip().replaceFirst("(?i)^utc", "UTC"));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    Text.quote(text) + " is not a zone, such as UTC, +01:00 or Europe/Berlin", e);
        }
    }
}
