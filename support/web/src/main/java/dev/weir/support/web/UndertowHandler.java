package dev.weir.support.web;

import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.util.SameThreadExecutor;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/** Serves routes on Undertow. Its callers load no class of Undertow's until they call it. */
public final class UndertowHandler {
    private UndertowHandler() {}

    /** Returns a handler that gives the routes every request. */
    public static HttpHandler of(Handler routes) {
        return new HttpContinueReadHandler(exchange -> dispatch(exchange, routes));
    }

    /** Returns a handler that gives {@code next} the requests that are not for the routes. */
    public static HttpHandler of(Handler routes, HttpHandler next) {
        HttpHandler own = of(routes);
        return exchange ->
                (routes.serves(new Request(new UndertowExchange(exchange))) ? own : next).handleRequest(exchange);
    }

    /** Sends a small reply to a request that reaches no routes. */
    public static void send(Reply reply, HttpServerExchange exchange) {
        reply.describeIn(new UndertowExchange(exchange));
        exchange.getResponseSender().send(ByteBuffer.wrap(reply.body()));
    }

    private static void dispatch(HttpServerExchange exchange, Handler routes) {
        exchange.setMaxEntitySize(Bodies.MAX_DISCARDED_BYTES);
        // A host may have chosen blocking streams, which an I/O thread may not use.
        exchange.startBlocking(null);
        Executor ioThread = exchange.isInIoThread() ? SameThreadExecutor.INSTANCE : exchange.getIoThread();
        exchange.dispatch(ioThread, () -> {
            // A client that has gone leaves no one to answer, and nothing to listen to.
            if (!exchange.isComplete()) {
                BlankLines.skipAfter(exchange);
                routes.handle(new Request(new UndertowExchange(exchange)));
            }
        });
    }
}
