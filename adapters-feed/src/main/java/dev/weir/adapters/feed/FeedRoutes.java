package dev.weir.adapters.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Reading;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;

/**
 * Feeds and device history, as Undertow handlers that can be mounted under any path.
 *
 * <pre>{@code
 * var feeds = FeedRoutes.builder(weir).adminToken(token).build();
 * Undertow.builder().addHttpListener(8080, "127.0.0.1", feeds.handler(otherRoutes)).build().start();
 * }</pre>
 */
public final class FeedRoutes implements AutoCloseable {
    private static final int THREADS = 4;
    private static final int PAGES_IN_FLIGHT = 32;
    private static final long SEND_SECONDS = 60;

    private final Weir weir;
    private final Access access;
    private final Semaphore pages = new Semaphore(PAGES_IN_FLIGHT);
    private final ExecutorService blocking = Executors.newFixedThreadPool(THREADS, work -> {
        var thread = new Thread(work, "weir-feed-http");
        thread.setDaemon(true);
        return thread;
    });

    private FeedRoutes(Weir weir, String adminToken) {
        this.weir = weir;
        this.access = new Access(adminToken);
    }

    public static Builder builder(Weir weir) {
        return new Builder(weir);
    }

    /** Returns a handler that serves these routes, and passes any other request to {@code next}. */
    public HttpHandler handler(HttpHandler next) {
        return exchange -> {
            List<String> path = Request.segments(exchange);
            boolean get = exchange.getRequestMethod().equals(Methods.GET);
            if (get && path.size() == 2 && path.get(0).equals("feeds")) {
                serve(exchange, request -> page(request, FeedName.of(Request.decodeSegment(path.get(1)))));
            } else if (get
                    && path.size() == 3
                    && path.get(0).equals("devices")
                    && path.get(2).equals("readings")) {
                serve(exchange, request -> history(request, DeviceId.of(Request.decodeSegment(path.get(1)))));
            } else {
                next.handleRequest(exchange);
            }
        };
    }

    private void serve(HttpServerExchange exchange, Function<Request, byte[]> read) {
        try {
            var request = new Request(exchange);
            access.requireAdmin(request);
            if (!pages.tryAcquire()) {
                throw Problem.busy("too many pages are being read");
            }
            var deadline = exchange.getIoThread()
                    .executeAfter(() -> IoUtils.safeClose(exchange.getConnection()), SEND_SECONDS, TimeUnit.SECONDS);
            exchange.addExchangeCompleteListener((ended, rest) -> {
                deadline.remove();
                pages.release();
                rest.proceed();
            });
            exchange.dispatch(blocking, () -> answer(request, read));
        } catch (RuntimeException e) {
            Problem.of(e).send(exchange);
        }
    }

    private static void answer(Request request, Function<Request, byte[]> read) {
        HttpServerExchange exchange = request.exchange();
        try {
            byte[] body = read.apply(request);
            exchange.getResponseHeaders()
                    .put(Headers.CONTENT_TYPE, EntryJson.BATCH_TYPE)
                    .put(Headers.CACHE_CONTROL, "no-store");
            exchange.getResponseSender().send(ByteBuffer.wrap(body));
        } catch (RuntimeException e) {
            Problem.of(e).send(exchange);
        }
    }

    private byte[] page(Request request, FeedName name) {
        request.allowOnly(List.of("lastEventId", "timeout", "limit", "subject", "type"));
        String last = Objects.requireNonNullElse(request.parameter("lastEventId"), "null");
        Cursor after =
                last.equals("null") ? null : last.equals("now") ? weir.feeds().end(name) : Cursor.parse(last);
        var filter = new Filter(request.parameter("subject"), request.parameter("type"));
        Page page = weir.feeds().read(name, after, filter, limit(request));
        List<String> kept = List.of("timeout", "limit", "subject", "type");
        next(request, request.reference(name.value(), "lastEventId", page.next().text(), kept));
        return EntryJson.batch(page.feed(), page.entries());
    }

    private byte[] history(Request request, DeviceId device) {
        request.allowOnly(List.of("from", "to", "limit", "after"));
        String from = request.parameter("from");
        String to = request.parameter("to");
        String after = request.parameter("after");
        var query = new HistoryQuery(
                device,
                from == null ? Long.MIN_VALUE : Times.parse("from", from),
                to == null ? Long.MAX_VALUE : Math.max(Times.parse("to", to), Long.MIN_VALUE + 1) - 1,
                after == null ? null : HistoryCursor.parse(after));
        List<Reading> readings = weir.devices().history(query, limit(request));
        if (!readings.isEmpty()) {
            String last = readings.get(readings.size() - 1).historyCursor().text();
            next(request, request.reference("readings", "after", last, List.of("from", "to", "limit")));
        }
        return EntryJson.batch(
                weir.feeds().describe(FeedName.READINGS),
                readings.stream().map(Entry::of).toList());
    }

    private static int limit(Request request) {
        return request.number("limit", 1, PageLimit.MAX_ITEMS, PageLimit.MAX_ITEMS);
    }

    private static void next(Request request, String reference) {
        request.exchange().getResponseHeaders().put(new HttpString("Link"), "<" + reference + ">; rel=\"next\"");
    }

    /** Lets reads under way finish, and takes no more. It closes neither Weir nor the server. */
    @Override
    public void close() {
        blocking.shutdown();
    }

    /** Sets up {@link FeedRoutes}. A wrong value throws at once. */
    public static final class Builder {
        private final Weir weir;
        private @Nullable String adminToken;

        private Builder(Weir weir) {
            this.weir = requireNonNull(weir, "weir");
        }

        /** The token that may do everything. Required. */
        public Builder adminToken(String token) {
            if (token.isBlank()) {
                throw new IllegalArgumentException("the admin token is empty");
            }
            adminToken = token;
            return this;
        }

        public FeedRoutes build() {
            if (adminToken == null) {
                throw new IllegalStateException("the admin token is not set");
            }
            return new FeedRoutes(weir, adminToken);
        }
    }
}
