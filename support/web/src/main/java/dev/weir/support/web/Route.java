package dev.weir.support.web;

import java.util.List;
import java.util.stream.Stream;

/**
 * A method and a path, the input that they take, and what answers them.
 *
 * @param pattern the path's segments, in which <code>{}</code> stands for any
 * @param parameters all that the query may have
 */
public record Route(
        String method, List<String> pattern, List<String> parameters, boolean takesBody, Endpoint endpoint) {
    private static final String ANY = "{}";

    /** Takes a description such as <code>GET /devices/{}</code>. The route takes no parameter and no body. */
    public static Route of(String description, Endpoint endpoint) {
        String[] parts = description.split(" /", 2);
        List<String> pattern = parts[1].isEmpty() ? List.of() : List.of(parts[1].split("/", -1));
        return new Route(parts[0], pattern, List.of(), false, endpoint);
    }

    /** Adds query parameters. */
    public Route with(String... names) {
        List<String> all = Stream.concat(parameters.stream(), Stream.of(names)).toList();
        return new Route(method, pattern, all, takesBody, endpoint);
    }

    /** Declares that the endpoint reads the body. */
    public Route withBody() {
        return new Route(method, pattern, parameters, true, endpoint);
    }

    /** Tells whether the path names a device, feed, token or file. */
    boolean takesName() {
        return pattern.contains(ANY);
    }

    boolean matches(List<String> segments) {
        if (segments.size() != pattern.size()) {
            return false;
        }
        for (int i = 0; i < pattern.size(); i++) {
            if (!pattern.get(i).equals(ANY) && !pattern.get(i).equals(segments.get(i))) {
                return false;
            }
        }
        return true;
    }

    List<String> methods() {
        return method.equals("GET") ? List.of("GET", "HEAD") : List.of(method);
    }

    /** Runs on the I/O thread, so it must not block. It answers through the call, now or later, or throws. */
    @FunctionalInterface
    public interface Endpoint {
        void serve(Call call);
    }
}
