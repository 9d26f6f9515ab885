package dev.weir.adapters.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.application.Weir;
import dev.weir.domain.internal.Ranges;
import dev.weir.support.http.HttpRoutes;
import dev.weir.support.web.AdminToken;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Handler;
import dev.weir.support.web.Route;
import dev.weir.support.web.Router;
import dev.weir.support.web.Setting;
import dev.weir.support.web.UndertowHandler;
import dev.weir.support.web.WorkPool;
import io.undertow.server.HttpHandler;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds, consumer tokens and device history, as an Undertow handler that can be mounted under any path. For a
 * servlet container, see {@link Builder#routes}.
 *
 * <pre>{@code
 * var feeds = FeedRoutes.builder(weir).adminToken(token).build();
 * Undertow.builder().addHttpListener(8080, "127.0.0.1", feeds.handler(otherRoutes)).build().start();
 * }</pre>
 */
public final class FeedRoutes implements AutoCloseable {
    private static final int THREADS = 4;
    private static final int QUEUED_REQUESTS = 1000;
    // A long period keeps its thread for seconds, so it takes none of those that serve feeds.
    private static final int SCAN_THREADS = 2;
    private static final int QUEUED_SCANS = 200;
    private static final long MAX_BUFFERED_BYTES = 8L * 1024 * 1024;

    private final Handler handler;

    private FeedRoutes(Builder settings, AdminToken adminToken) {
        Weir weir = settings.weir;
        // After a restart, all who were waiting come back at once.
        int crowd = settings.maxWaiting + QUEUED_REQUESTS;
        var reads = new WorkPool("weir-feed-read", THREADS, crowd);
        var changes = new WorkPool("weir-feed-change", THREADS, QUEUED_REQUESTS);
        var scans = new WorkPool("weir-feed-scan", SCAN_THREADS, QUEUED_SCANS);
        var lookups = new WorkPool("weir-feed-token", 1, crowd);
        var waiters = new Waiters(weir, settings.maxWaiting);

        var bodies = new Bodies("weir-feed-decode", MAX_BUFFERED_BYTES);
        var reading = new FeedReading(weir.feeds(), reads, waiters, settings.heartbeat);
        var history = new DeviceHistory(weir, reads, scans);
        var series = new DeviceSeries(weir, scans);
        var feeds = new FeedChanges(weir.feeds(), bodies, changes);
        var tokens = new TokenRoutes(weir.tokens(), bodies, changes);
        Cors cors = settings.cors;
        var access = new Access(adminToken, weir.tokens(), cors, lookups);
        List<Route> routes = List.of(
                access.route("GET /feeds", reading::list),
                access.route("GET /feeds/{}", reading::read)
                        .with("lastEventId", "timeout", "limit", "archive", "subject", "type"),
                access.route("PUT /feeds/{}", feeds::create).withBody(),
                access.route("POST /feeds/{}", feeds::append).withBody(),
                access.route("POST /feeds/{}/compact", feeds::compact),
                access.route("GET /tokens", tokens::list),
                access.route("POST /tokens", tokens::issue).withBody(),
                access.route("DELETE /tokens/{}", tokens::revoke),
                access.route("GET /devices/{}/readings", history::read).with("after", "from", "to", "limit", "order"),
                access.route("GET /devices/{}/series", series::read).with("field", "from", "to", "step", "zone"));
        var router = new Router(routes, adminToken, settings.maxUnsentBytes, settings.transferTimeout);
        handler = new FeedHandler(router, cors, waiters, List.of(reads, changes, scans, lookups));
    }

    public static Builder builder(Weir weir) {
        return new Builder(weir);
    }

    /** Returns a handler that serves these routes, and passes any other request to {@code next}. */
    public HttpHandler handler(HttpHandler next) {
        requireNonNull(next, "next");
        return UndertowHandler.of(handler, next);
    }

    /**
     * Answers the long polls, ends the event streams so that their clients come back, and takes no more work. Call it
     * before the server stops. It takes at most two seconds, may be repeated, and closes neither Weir nor the server.
     */
    @Override
    public void close() {
        handler.close();
    }

    /** Sets up {@link FeedRoutes}. A wrong value throws at once. */
    public static final class Builder {
        private final Weir weir;
        private @Nullable AdminToken adminToken;
        private Cors cors = new Cors(List.of());
        private int maxWaiting = 11_000;
        private long maxUnsentBytes = 8L * 1024 * 1024;
        private Duration heartbeat = Duration.ofSeconds(15);
        private Duration transferTimeout = Duration.ofSeconds(30);

        private Builder(Weir weir) {
            this.weir = requireNonNull(weir, "weir");
        }

        /** The token that may do everything. {@link #build} requires it. */
        public Builder adminToken(String token) {
            adminToken = AdminToken.of(token);
            return this;
        }

        /** The origins whose pages may call, such as {@code https://app.example}, or {@code *} for all. Default: none. */
        public Builder allowOrigins(Collection<String> origins) {
            cors = new Cors(origins);
            return this;
        }

        /** How many long polls and event streams may be open, up to 10,000,000. Default: 11,000. */
        public Builder maxWaiting(int clients) {
            maxWaiting = (int) Ranges.within("maxWaiting", clients, 1, 10_000_000);
            return this;
        }

        /** With this much held for clients that have yet to read it, pages get short. Default: 8 MiB. */
        public Builder maxUnsentBytes(long bytes) {
            maxUnsentBytes = Ranges.within("maxUnsentBytes", bytes, 1, 1L << 40);
            return this;
        }

        /** The longest silence on an event stream, up to a day. Default: 15 s. */
        public Builder heartbeat(Duration interval) {
            heartbeat = Setting.timeout("heartbeat", interval);
            return this;
        }

        /** How long a client may take to send a body, or go without reading its answer; up to a day. Default: 30 s. */
        public Builder transferTimeout(Duration timeout) {
            transferTimeout = Setting.timeout("transferTimeout", timeout);
            return this;
        }

        /** Returns the routes for a {@code WeirServlet}, which closes them. It needs no Undertow, and no admin token. */
        public HttpRoutes routes() {
            return new FeedRoutes(this, adminToken == null ? AdminToken.NONE : adminToken).handler;
        }

        public FeedRoutes build() {
            if (adminToken == null) {
                throw new IllegalStateException("the admin token is not set");
            }
            return new FeedRoutes(this, adminToken);
        }
    }
}
