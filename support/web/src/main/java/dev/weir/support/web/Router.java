package dev.weir.support.web;

import dev.weir.domain.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Finds each request's route, and starts its endpoint on the connection's I/O thread. A parameter or a body that the
 * route does not declare gets 400, so that no client is told of success for input that was ignored.
 */
public final class Router implements Handler {
    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    private final List<Route> routes;
    private final AdminToken adminToken;
    private final Budget unsent;
    private final Duration transferTimeout;

    /**
     * Makes a router with its own limits.
     *
     * @param maxUnsentBytes the memory for answers that clients have yet to read
     * @param transferTimeout how long a client may take to send a body, or go without reading its answer
     */
    public Router(List<Route> routes, AdminToken adminToken, long maxUnsentBytes, Duration transferTimeout) {
        this.routes = routes;
        this.adminToken = adminToken;
        this.unsent = new Budget(maxUnsentBytes);
        this.transferTimeout = transferTimeout;
    }

    @Override
    public List<Route> routes() {
        return routes;
    }

    /** Returns the methods that the request's path takes: none, if the path is not one of the routes'. */
    public List<String> methodsAt(Request request) {
        var methods = new ArrayList<String>();
        for (Route route : routes) {
            if (route.matches(request.segments())) {
                methods.addAll(route.methods());
            }
        }
        return methods;
    }

    @Override
    public boolean serves(Request request) {
        return methodsAt(request).contains(request.method());
    }

    @Override
    public void handle(Request request) {
        serve(request, this::route);
    }

    /** Starts an endpoint that is not in the table, and checks its own input. */
    public void serve(Request request, Route.Endpoint endpoint) {
        var call = new Call(request, adminToken, unsent.newShare(), transferTimeout);
        call.attempt(() -> endpoint.serve(call));
    }

    private void route(Call call) {
        Route route = find(call.request());
        call.request().parseQuery(route);
        if (route.takesBody() || !call.exchange().hasBody()) {
            route.endpoint().serve(call);
        } else {
            // A chunked body may yet prove to be empty, and many clients post {} when they have nothing to say.
            Supplier<Problem> refusal = () -> Problem.badRequest("this request takes no body");
            BodyReader.read(call, EMPTY_OBJECT.length, refusal, held -> {}, body -> {
                if (body.length > 0 && !Arrays.equals(body, EMPTY_OBJECT)) {
                    throw refusal.get();
                }
                route.endpoint().serve(call);
            });
        }
    }

    private Route find(Request request) {
        for (Route route : routes) {
            if (route.matches(request.segments()) && route.methods().contains(request.method())) {
                return route;
            }
        }
        String path = Text.quote("/" + String.join("/", request.segments()));
        String allowed = String.join(", ", methodsAt(request));
        if (allowed.isEmpty()) {
            throw Problem.notFound("there is nothing at " + path);
        }
        throw new Problem(HttpStatus.METHOD_NOT_ALLOWED, path + " takes " + allowed + ", not " + request.method())
                .with(Headers.ALLOW, allowed);
    }
}
