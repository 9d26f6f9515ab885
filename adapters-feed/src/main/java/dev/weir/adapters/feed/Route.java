package dev.weir.adapters.feed;

import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import java.util.List;
import java.util.stream.IntStream;

/** A method, a path in which a star stands for any segment, and what serves them. */
record Route(HttpString method, List<String> pattern, Endpoint endpoint) {

    Route(HttpString method, String pattern, Endpoint endpoint) {
        this(method, List.of(pattern.split("/")), endpoint);
    }

    boolean matches(List<String> path) {
        return path.size() == pattern.size()
                && IntStream.range(0, path.size())
                        .allMatch(i ->
                                pattern.get(i).equals("*") || pattern.get(i).equals(path.get(i)));
    }

    boolean takes(HttpString asked) {
        return method.equals(asked.equals(Methods.HEAD) ? Methods.GET : asked);
    }

    /** Runs on the I/O thread. It answers through the call, now or later, or throws. */
    @FunctionalInterface
    interface Endpoint {
        void serve(Call call, Request request, Caller caller);
    }
}
