package dev.weir.adapters.feed;

import static io.undertow.util.Methods.DELETE;
import static io.undertow.util.Methods.GET;
import static io.undertow.util.Methods.POST;
import static io.undertow.util.Methods.PUT;
import static java.util.Objects.requireNonNull;

import dev.weir.application.Weir;
import io.undertow.server.HttpHandler;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Feeds, consumer tokens and device history, as an Undertow handler that can be mounted under any path.
 *
 * <pre>{@code
 * var feeds = FeedRoutes.builder(weir).adminToken(token).build();
 * Undertow.builder().addHttpListener(8080, "127.0.0.1", feeds.handler(otherRoutes)).build().start();
 * }</pre>
 */
public final class FeedRoutes implements AutoCloseable {
    private static final int THREADS = 4;
    private static final int QUEUED_REQUESTS = 1000;
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(2);

    private final List<ExecutorService> pools;
    private final Waiters waiters;
    private final Router router;

    private FeedRoutes(Builder settings, String adminToken) {
        Weir weir = settings.weir;
        // After a restart, all who were waiting come back at once.
        int crowd = settings.maxWaiting + QUEUED_REQUESTS;
        ExecutorService reads = pool("read", THREADS, crowd);
        ExecutorService changes = pool("change", THREADS, QUEUED_REQUESTS);
        ExecutorService lookups = pool("token", 1, crowd);
        pools = List.of(reads, changes, lookups);
        waiters = new Waiters(weir, settings.maxWaiting);

        var bodies = new Bodies(changes, settings.transferTimeout);
        var reading = new FeedReading(weir.feeds(), reads, waiters, settings.heartbeat);
        var history = new DeviceHistory(weir, reads);
        var feeds = new FeedChanges(weir.feeds(), bodies, changes);
        var tokens = new TokenRoutes(weir.tokens(), bodies, changes);
        router = new Router(
                List.of(
                        new Route(GET, "feeds", reading::list),
                        new Route(GET, "feeds/*", reading::read),
                        new Route(PUT, "feeds/*", feeds::create),
                        new Route(POST, "feeds/*", feeds::append),
                        new Route(POST, "feeds/*/compact", feeds::compact),
                        new Route(GET, "tokens", tokens::list),
                        new Route(POST, "tokens", tokens::issue),
                        new Route(DELETE, "tokens/*", tokens::revoke)),
                new Route(GET, "devices/*/readings", history::read),
                new Access(adminToken, weir.tokens(), lookups),
                settings.cors,
                new Budget(settings.maxUnsentBytes),
                settings.transferTimeout);
    }

    public static Builder builder(Weir weir) {
        return new Builder(weir);
    }

    /** Returns a handler that serves these routes, and passes any other request to {@code next}. */
    public HttpHandler handler(HttpHandler next) {
        return router.before(requireNonNull(next, "next"));
    }

    /**
     * Answers the long polls, ends the event streams so that their clients come back, and takes no more work. Call it
     * before the server stops. It takes at most two seconds, may be repeated, and closes neither Weir nor the server.
     */
    @Override
    public void close() {
        waiters.dismiss(LAST_ANSWERS);
        pools.forEach(ExecutorService::shutdown);
    }

    private static ExecutorService pool(String name, int threads, int queued) {
        return new ThreadPoolExecutor(
                threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(queued), work -> {
                    var thread = new Thread(work, "weir-feed-" + name);
                    thread.setDaemon(true);
                    return thread;
                });
    }

    /** Sets up {@link FeedRoutes}. A wrong value throws at once. */
    public static final class Builder {
        private final Weir weir;
        private @Nullable String adminToken;
        private Cors cors = new Cors(List.of());
        private int maxWaiting = 15_000;
        private long maxUnsentBytes = 32L * 1024 * 1024;
        private Duration heartbeat = Duration.ofSeconds(15);
        private Duration transferTimeout = Duration.ofSeconds(30);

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

        /** The origins whose pages may call, such as {@code https://app.example}, or {@code *} for all. Default: none. */
        public Builder allowOrigins(Collection<String> origins) {
            cors = new Cors(origins);
            return this;
        }

        /** How many long polls and event streams may be open, up to 10,000,000. Default: 15,000. */
        public Builder maxWaiting(int clients) {
            maxWaiting = (int) within("maxWaiting", clients, 10_000_000);
            return this;
        }

        /** With this much held for clients that have yet to read it, pages get short. Default: 32 MiB. */
        public Builder maxUnsentBytes(long bytes) {
            maxUnsentBytes = within("maxUnsentBytes", bytes, 1L << 40);
            return this;
        }

        /** The longest silence on an event stream, up to a day. Default: 15 s. */
        public Builder heartbeat(Duration interval) {
            within("heartbeat in ms", interval.toMillis(), TimeUnit.DAYS.toMillis(1));
            heartbeat = interval;
            return this;
        }

        /** How long a client may take to send a body, or go without reading its answer; up to a day. Default: 30 s. */
        public Builder transferTimeout(Duration timeout) {
            within("transferTimeout in ms", timeout.toMillis(), TimeUnit.DAYS.toMillis(1));
            transferTimeout = timeout;
            return this;
        }

        public FeedRoutes build() {
            if (adminToken == null) {
                throw new IllegalStateException("the admin token is not set");
            }
            return new FeedRoutes(this, adminToken);
        }

        private static long within(String name, long value, long most) {
            if (value < 1 || value > most) {
                throw new IllegalArgumentException(name + " is " + value + "; it must be from 1 to " + most);
            }
            return value;
        }
    }
}
