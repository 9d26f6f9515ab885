package dev.weir.adapters.http;

import dev.weir.domain.text.Text;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.Methods;
import io.undertow.util.SameThreadExecutor;
import io.undertow.util.StatusCodes;
import io.undertow.util.WorkerUtils;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.xnio.IoUtils;
import org.xnio.XnioExecutor;

/** Finds each request's route, and sends its reply from the connection's I/O thread. */
final class Router implements HttpHandler {
    // A refused body is read off up to here, because most clients see no answer until they have sent it all.
    static final long MAX_DISCARDED_BYTES = 4L * HttpApi.MAX_BODY_BYTES;

    private final List<Route> routes;
    private final Duration transferTimeout;

    Router(List<Route> routes, Duration transferTimeout) {
        this.routes = routes;
        this.transferTimeout = transferTimeout;
    }

    @Override
    public void handleRequest(HttpServerExchange exchange) {
        exchange.setMaxEntitySize(MAX_DISCARDED_BYTES);
        Executor ioThread = exchange.isInIoThread() ? SameThreadExecutor.INSTANCE : exchange.getIoThread();
        exchange.dispatch(ioThread, () -> serve(exchange));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It fails only when the I/O thread is gone, and the client with it.
    private void serve(HttpServerExchange exchange) {
        CompletableFuture<Reply> answer;
        try {
            answer = route(new Request(exchange));
        } catch (RuntimeException failure) {
            send(exchange, Problem.replyTo(failure));
            return;
        }
        answer.whenComplete((reply, failure) -> {
            Reply outcome = failure == null ? reply : Problem.replyTo(failure);
            if (exchange.isInIoThread()) {
                send(exchange, outcome);
            } else {
                exchange.getIoThread().execute(() -> send(exchange, outcome));
            }
        });
    }

    private CompletableFuture<Reply> route(Request request) {
        for (Route route : routes) {
            if (route.allows(request.method()) && route.matches(request.segments())) {
                return route.endpoint().answer(request);
            }
        }
        String path = Text.quote("/" + String.join("/", request.segments()));
        String allowed = routes.stream()
                .filter(route -> route.matches(request.segments()))
                .map(route -> route.allows(Methods.HEAD)
                        ? "GET, HEAD"
                        : route.method().toString())
                .collect(Collectors.joining(", "));
        if (allowed.isEmpty()) {
            throw new Problem(StatusCodes.NOT_FOUND, "there is nothing at " + path);
        }
        throw new Problem(StatusCodes.METHOD_NOT_ALLOWED, path + " takes " + allowed + ", not " + request.method())
                .with(Headers.ALLOW, allowed);
    }

    private void send(HttpServerExchange exchange, Reply reply) {
        if (exchange.isResponseStarted() || !exchange.getConnection().isOpen()) {
            exchange.endExchange();
            return;
        }
        if (exchange.isBlocking()) {
            // The host chose blocking streams, which an I/O thread may not use.
            closeUnlessDoneInTime(exchange);
            exchange.getConnection().getWorker().execute(() -> reply.sendTo(exchange));
            return;
        }
        reply.sendTo(exchange);
        if (!exchange.isComplete()) {
            closeUnlessDoneInTime(exchange);
        }
    }

    /** Undertow would wait for ever for a client to read its answer, or to finish a body that was refused. */
    private void closeUnlessDoneInTime(HttpServerExchange exchange) {
        XnioExecutor.Key deadline = WorkerUtils.executeAfter(
                exchange.getIoThread(),
                () -> IoUtils.safeClose(exchange.getConnection()),
                transferTimeout.toMillis(),
                TimeUnit.MILLISECONDS);
        exchange.addExchangeCompleteListener((done, next) -> {
            deadline.remove();
            next.proceed();
        });
    }
}
