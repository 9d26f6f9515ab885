package dev.weir.support.web;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.support.formats.TimeFormat;
import dev.weir.support.formats.Times;
import java.util.regex.Pattern;

/**
 * A request's {@code from}, which is included, and its {@code to}, which is not.
 *
 * @param firstMs the least {@code long} for an open end
 * @param lastMs included; the greatest {@code long} for an open end
 */
public record Period(long firstMs, long lastMs) {
    private static final Pattern FINER_THAN_MS = Pattern.compile("\\.[0-9]{3}0*+[1-9]");

    // No date and no count of seconds is this small, and a period that ends here takes only the first hours of 1970.
    private static final long HARMLESS_MS = 10_000_000;

    /** Refuses what is likely a mistake: a number in another unit, or ends in the wrong order. */
    public static Period of(Request request, long nowMs) {
        String from = request.parameter("from");
        String to = request.parameter("to");
        long firstMs = from == null ? Long.MIN_VALUE : timeMs("from", from, nowMs);
        long lastMs = to == null ? Long.MAX_VALUE : Math.max(timeMs("to", to, nowMs), Long.MIN_VALUE + 1) - 1;
        if (firstMs > lastMs) {
            throw Problem.badRequest("to must be later than from");
        }
        return new Period(firstMs, lastMs);
    }

    /** Also refuses what would make a deletion wider than was meant: an open end, a rounded one, or a date taken for a number. */
    public static Period exact(Request request, long nowMs) {
        String from = request.parameter("from");
        String to = request.parameter("to");
        if (from == null || to == null) {
            throw Problem.badRequest((from == null ? "from" : "to") + " is missing; give both from and to");
        }
        Period period = of(request, nowMs);
        period.requireExact("from", from);
        period.requireExact("to", to);
        return period;
    }

    private static long timeMs(String end, String text, long nowMs) {
        return text.matches("[0-9]+") ? DeviceTime.parse(end, text, nowMs).epochMs() : Times.parse(end, text);
    }

    private void requireExact(String end, String text) {
        if (FINER_THAN_MS.matcher(text).find()) {
            throw Problem.badRequest(end + " is " + Text.quote(text) + "; give whole milliseconds");
        }
        if (text.matches("-?[1-9][0-9]*") && !TimeFormat.isLikelyMilliseconds(text) && lastMs >= HARMLESS_MS) {
            throw Problem.badRequest(end + " is " + Text.quote(text)
                    + ", which may be a date or in another unit; write it as 2026-03-01T10:00:00Z");
        }
    }
}
