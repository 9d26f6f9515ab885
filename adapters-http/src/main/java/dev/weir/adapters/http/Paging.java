package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.text.Text;
import io.undertow.util.HttpString;
import io.undertow.util.StatusCodes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code after} and {@code limit} of a list, and the link to its next page. */
final class Paging {
    private static final int DEFAULT_LIMIT = 100;

    private final Request request;
    private final String after;
    private final int limit;

    Paging(Request request) {
        this.request = request;
        this.after = Objects.requireNonNullElse(request.parameter("after"), "");
        String asked = request.parameter("limit");
        this.limit = asked == null ? DEFAULT_LIMIT : (int) number("limit", asked, 1, PageLimit.MAX_ITEMS);
    }

    int limit() {
        return limit;
    }

    String search() {
        return Objects.requireNonNullElse(request.parameter("q"), "");
    }

    @Nullable
    DeviceId afterDevice() {
        return after.isEmpty() ? null : DeviceId.of(after);
    }

    long afterNumber() {
        return after.isEmpty() ? 0 : number("after", after, 0, Long.MAX_VALUE);
    }

    Reply last(ArrayNode items) {
        return Reply.json(StatusCodes.OK, items);
    }

    /** The link is relative, so it holds behind any proxy. It names the path, as some clients resolve "?…" wrongly. */
    Reply followed(ArrayNode items, String lastItem) {
        List<String> segments = request.segments();
        String self = Percent.encode(Percent.decode("the path", segments.get(segments.size() - 1)));
        String next = "./" + self + "?after=" + Percent.encode(lastItem) + "&limit=" + limit
                + (search().isEmpty() ? "" : "&q=" + Percent.encode(search()));
        return last(items).with(new HttpString("Link"), "<" + next + ">; rel=\"next\"");
    }

    private static long number(String name, String text, long least, long most) {
        long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
        if (value < least || value > most) {
            String range = most == Long.MAX_VALUE ? "" : " from " + least + " to " + most;
            throw Problem.badRequest(name + " is " + Text.quote(text) + "; it must be a whole number" + range);
        }
        return value;
    }
}
