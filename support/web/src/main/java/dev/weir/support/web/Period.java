package dev.weir.support.web;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.support.formats.Times;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A request's {@code from}, which is included, and its {@code to}, which is not.
 *
 * @param firstMs the least {@code long} for an open end
 * @param lastMs included; the greatest {@code long} for an open end
 */
public record Period(long firstMs, long lastMs) {
    private static final Pattern FINER_THAN_MS = Pattern.compile("\\.[0-9]{3}0*+[1-9]");

    public static Period of(Request request) {
        String from = request.parameter("from");
        String to = request.parameter("to");
        return new Period(
                from == null ? Long.MIN_VALUE : Times.parse("from", from),
                to == null ? Long.MAX_VALUE : Math.max(Times.parse("to", to), Long.MIN_VALUE + 1) - 1);
    }

    /** Also refuses what is likely a mistake: a number in another unit, or ends in the wrong order. */
    public static Period checked(Request request, long nowMs) {
        for (String end : List.of("from", "to")) {
            String text = request.parameter(end);
            if (text != null && text.matches("[0-9]+")) {
                DeviceTime.parse(end, text, nowMs);
            }
        }
        Period period = of(request);
        if (period.firstMs > period.lastMs) {
            throw Problem.badRequest("to must be later than from");
        }
        return period;
    }

    /** Also refuses what would make a deletion wider than was meant: an open end, or one that would be rounded. */
    public static Period exact(Request request, long nowMs) {
        for (String end : List.of("from", "to")) {
            String text = request.parameter(end);
            if (text == null) {
                throw Problem.badRequest(end + " is missing; give both from and to");
            }
            if (FINER_THAN_MS.matcher(text).find()) {
                throw Problem.badRequest(end + " is " + Text.quote(text) + "; give whole milliseconds");
            }
        }
        return checked(request, nowMs);
    }
}
