package dev.weir.support.web;

import dev.weir.support.http.HttpRoutes;
import java.util.List;

/** One adapter's routes, as a server sees them. */
public interface Handler extends HttpRoutes {
    /** Tells whether the request is for these routes. Any thread may ask. */
    boolean serves(Request request);

    /** Answers any request, with 404 or 405 if it has no route. It runs on the exchange's I/O thread. */
    void handle(Request request);

    /** Returns the routes whose paths are fixed. */
    List<Route> routes();

    @Override
    default void close() {}
}
