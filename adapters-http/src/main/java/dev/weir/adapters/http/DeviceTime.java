package dev.weir.adapters.http;

import dev.weir.domain.text.Text;
import java.time.DateTimeException;
import java.time.Instant;

/** Reads a device's clock as milliseconds since 1970. Finer fractions are cut off. */
final class DeviceTime {
    private static final String EXAMPLE = "2026-03-01T10:00:00Z";

    private DeviceTime() {}

    static long fromRfc3339(String what, String text) {
        try {
            return rfc3339(text);
        } catch (DateTimeException | ArithmeticException e) {
            throw Problem.badRequest(what + " is " + Text.quote(text) + ": use RFC 3339, as in " + EXAMPLE);
        }
    }

    static long fromRfc3339OrMillis(String what, String text) {
        try {
            return text.indexOf(':') < 0 ? Long.parseLong(text) : rfc3339(text);
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw Problem.badRequest(what + " is " + Text.quote(text) + ": use RFC 3339, as in " + EXAMPLE
                    + ", or whole milliseconds since 1970");
        }
    }

    private static long rfc3339(String text) {
        // The RFC allows a space between date and time, and "date --rfc-3339" writes one.
        return Instant.parse(text.replace(' ', 'T')).toEpochMilli();
    }
}
