package dev.weir.support.formats;

import dev.weir.domain.internal.Text;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them. */
public final class Durations {
    private static final Pattern SPAN = Pattern.compile("(\\d{1,9})\\s*(ms|s|m|h|d)");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms", Duration.ofMillis(1),
            "s", Duration.ofSeconds(1),
            "m", Duration.ofMinutes(1),
            "h", Duration.ofHours(1),
            "d", Duration.ofDays(1));

    private Durations() {}

    /** Reads a number with a unit, or ISO 8601, and throws {@link IllegalArgumentException} for anything else. */
    public static Duration parse(String text) {
        Matcher span = SPAN.matcher(text.strip().toLowerCase(Locale.ROOT));
        try {
            return span.matches()
                    ? Objects.requireNonNull(UNITS.get(span.group(2))).multipliedBy(Long.parseLong(span.group(1)))
                    : Duration.parse(text.strip());
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    Text.quote(text) + " is not a length of time, such as 500ms, 30s, 10m, 12h, 28d or P28D", e);
        }
    }
}
