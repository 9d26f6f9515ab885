package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.device.DeviceId;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code after} and {@code limit} of a list, and its page. */
final class Paging {
    static final int DEFAULT_LIMIT = 100;

    /** A page ends once its JSON is this long, however few items it has. */
    private static final int FULL_PAGE_CHARS = 1024 * 1024;

    private final Request request;
    private final int limit;

    Paging(Request request) {
        this.request = request;
        this.limit = request.limit(DEFAULT_LIMIT);
    }

    int limit() {
        return limit;
    }

    @Nullable
    DeviceId afterDevice() {
        String after = request.parameter("after");
        return after == null ? null : DeviceId.of(after);
    }

    long afterNumber() {
        return request.number("after", 0, Long.MAX_VALUE, 0);
    }

    /**
     * Returns as many of the items as fit, and the link to the next page.
     *
     * @param cursor gives what {@code after} takes. Items with the same cursor stay on one page.
     * @param next the cursor that follows all the items, or null if they end the list
     */
    <T> Reply page(List<T> items, Function<T, JsonNode> json, Function<T, String> cursor, @Nullable String next) {
        var page = new StringJoiner(",", "[", "]\n");
        String last = "";
        for (T item : items) {
            if (page.length() >= FULL_PAGE_CHARS && !cursor.apply(item).equals(last)) {
                return reply(page, last);
            }
            page.add(json.apply(item).toString());
            last = cursor.apply(item);
        }
        return reply(page, next);
    }

    private Reply reply(StringJoiner page, @Nullable String next) {
        Reply reply = Reply.text(HttpStatus.OK, "application/json", page.toString());
        return next == null ? reply : reply.followedBy(request.link("after", next));
    }
}
