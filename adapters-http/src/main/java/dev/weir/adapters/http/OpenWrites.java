package dev.weir.adapters.http;

import dev.weir.support.web.Problem;
import dev.weir.support.web.UndertowHandler;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets a stopping server answer the writes that it has begun. Reads are neither counted nor refused: a stream never
 * ends by itself, its reader resumes from its cursor, and an error status would end an EventSource for good.
 */
final class OpenWrites implements HttpHandler {
    private final HttpHandler next;
    // One more than the writes under way, until the server stops.
    private final AtomicInteger open = new AtomicInteger(1);
    private final CountDownLatch answered = new CountDownLatch(1);
    private volatile boolean stopping;

    OpenWrites(HttpHandler next) {
        this.next = next;
    }

    @Override
    public void handleRequest(HttpServerExchange exchange) throws Exception {
        HttpString method = exchange.getRequestMethod();
        if (!method.equals(Methods.GET) && !method.equals(Methods.HEAD)) {
            open.incrementAndGet();
            exchange.addExchangeCompleteListener((done, following) -> {
                closeOne();
                following.proceed();
            });
            if (stopping) {
                exchange.setPersistent(false);
                UndertowHandler.send(Problem.stopping().reply(), exchange);
                return;
            }
        }
        next.handleRequest(exchange);
    }

    /** Refuses new writes, and returns once the others are answered or the time is up. Call it once. */
    void finish(Duration timeout) throws InterruptedException {
        stopping = true;
        closeOne();
        answered.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void closeOne() {
        if (open.decrementAndGet() == 0) {
            answered.countDown();
        }
    }
}
