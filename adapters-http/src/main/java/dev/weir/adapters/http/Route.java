package dev.weir.adapters.http;

import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A method and a path, and what answers them.
 *
 * @param pattern the path's segments, of which one may stand for a device id
 */
record Route(HttpString method, List<String> pattern, Endpoint endpoint) {
    private static final String DEVICE = "{}";

    /** Takes a description such as <code>GET /devices/{}</code>. */
    static Route of(String description, Endpoint endpoint) {
        int space = description.indexOf(' ');
        return new Route(
                Methods.fromString(description.substring(0, space)),
                List.of(description.substring(space + 2).split("/", -1)),
                endpoint);
    }

    boolean matches(List<String> segments) {
        if (segments.size() != pattern.size()) {
            // A mount point that is named without its last slash is the root.
            return segments.isEmpty() && pattern.equals(List.of(""));
        }
        for (int i = 0; i < pattern.size(); i++) {
            if (!pattern.get(i).equals(DEVICE) && !pattern.get(i).equals(segments.get(i))) {
                return false;
            }
        }
        return true;
    }

    boolean allows(HttpString asked) {
        return method.equals(asked) || (asked.equals(Methods.HEAD) && method.equals(Methods.GET));
    }

    /** Runs on the I/O thread, so it must not block. It may throw what {@link Problem#replyTo} explains. */
    @FunctionalInterface
    interface Endpoint {
        CompletableFuture<Reply> answer(Request request);
    }
}
