package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.domain.text.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.regex.Pattern;

/** Times as RFC 3339 has them. */
final class Times {
    private static final long FIRST_MS = Instant.parse("0000-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_MS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    private static final int DAY_MS = 86_400_000;
    private static final Pattern EPOCH_MS = Pattern.compile("-?[0-9]+");

    private Times() {}

    static boolean isWritable(long epochMs) {
        return epochMs >= FIRST_MS && epochMs <= LAST_MS;
    }

    /** Gives what {@link Instant#toString} gives for a writable time, which is too slow for three times an entry. */
    static String text(long epochMs) {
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

    static boolean isTime(String text) {
        try {
            return isWritable(rfc3339(text));
        } catch (DateTimeException | ArithmeticException e) {
            return false;
        }
    }

    private static long rfc3339(String text) {
        return OffsetDateTime.parse(text.replaceFirst("^(.{10}) ", "$1T"))
                .toInstant()
                .toEpochMilli();
    }

    /** Reads RFC 3339 or milliseconds since 1970 from a query, where an offset's unescaped plus has become a space. */
    static long parse(String parameter, String text) {
        try {
            return EPOCH_MS.matcher(text).matches()
                    ? Long.parseLong(text)
                    : rfc3339(text.replaceFirst("(?<=.{11}) ", "+"));
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw Problem.badRequest(parameter + " is " + Text.quote(text)
                    + "; it must be a time such as 2026-03-01T10:00:00Z, or milliseconds since 1970");
        }
    }
}
