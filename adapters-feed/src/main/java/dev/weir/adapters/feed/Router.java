package dev.weir.adapters.feed;

import dev.weir.domain.text.Text;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import io.undertow.util.SameThreadExecutor;
import io.undertow.util.StatusCodes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/** Finds a request's route and who is calling, and starts the endpoint on the connection's I/O thread. */
final class Router {
    private final List<Route> routes;
    private final Route guest;
    private final Access access;
    private final Cors cors;
    private final Budget unsent;
    private final Duration transferTimeout;

    /** The guest shares its path with the next handler, which gets the other methods. */
    Router(List<Route> routes, Route guest, Access access, Cors cors, Budget unsent, Duration transferTimeout) {
        this.routes = routes;
        this.guest = guest;
        this.access = access;
        this.cors = cors;
        this.unsent = unsent;
        this.transferTimeout = transferTimeout;
    }

    HttpHandler before(HttpHandler next) {
        return exchange -> {
            List<Route> atPath = routesAt(Request.segments(exchange), exchange.getRequestMethod());
            if (atPath.isEmpty()) {
                next.handleRequest(exchange);
            } else {
                new HttpContinueReadHandler(same -> dispatch(same, atPath)).handleRequest(exchange);
            }
        };
    }

    private List<Route> routesAt(List<String> path, HttpString method) {
        if (guest.matches(path)) {
            return guest.takes(method) || method.equals(Methods.OPTIONS) ? List.of(guest) : List.of();
        }
        return routes.stream().filter(route -> route.matches(path)).toList();
    }

    private void dispatch(HttpServerExchange exchange, List<Route> atPath) {
        exchange.setMaxEntitySize(Bodies.MAX_DISCARDED_BYTES);
        Executor ioThread = exchange.isInIoThread() ? SameThreadExecutor.INSTANCE : exchange.getIoThread();
        exchange.dispatch(ioThread, () -> {
            var call = new Call(exchange, unsent.newShare(), transferTimeout);
            call.attempt(() -> serve(call, atPath));
        });
    }

    private void serve(Call call, List<Route> atPath) {
        HttpServerExchange exchange = call.exchange();
        HttpString method = exchange.getRequestMethod();
        cors.admit(exchange);
        for (Route route : atPath) {
            if (route.takes(method)) {
                var request = new Request(exchange);
                call.when(access.identify(request), caller -> route.endpoint().serve(call, request, caller));
                return;
            }
        }
        String allowed = atPath.stream()
                .map(route ->
                        route.takes(Methods.HEAD) ? "GET, HEAD" : route.method().toString())
                .collect(Collectors.joining(", "));
        exchange.getResponseHeaders().put(Headers.ALLOW, allowed);
        if (!method.equals(Methods.OPTIONS)) {
            String path = Text.quote("/" + String.join("/", Request.segments(exchange)));
            throw new Problem(StatusCodes.METHOD_NOT_ALLOWED, path + " takes " + allowed + ", not " + method);
        }
        call.send(cors.preflight(exchange, allowed));
    }
}
