package dev.weir.adapters.http;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Sets up the handler for ingestion, devices, quarantine, status, health and the console. A wrong value throws at once.
 *
 * <pre>{@code
 * HttpHandler api = HttpApi.builder(weir).adminToken(token).build();
 * hostPaths.addPrefixPath("/iot", api);
 * }</pre>
 */
public final class HttpApi {
    private static final long MAX_UNSENT_BYTES = 4L * 1024 * 1024;

    private static final int STORAGE_THREADS = 4;
    private static final int STORAGE_QUEUE = 64;
    private static final int MEMORY_THREADS = 2;

    private final Weir weir;
    private AdminToken adminToken = AdminToken.NONE;
    private HostReports reports = new HostReports(null, null);
    private boolean payloadAsIdentity;
    private long maxBufferedBytes = 8L * 1024 * 1024;
    private Duration transferTimeout = Duration.ofSeconds(60);
    private Duration storageTimeout = Duration.ofSeconds(60);

    private HttpApi(Weir weir) {
        this.weir = requireNonNull(weir, "weir");
    }

    public static HttpApi builder(Weir weir) {
        return new HttpApi(weir);
    }

    /** What opens the admin routes. Default: none, and they answer 403. */
    public HttpApi adminToken(String token) {
        adminToken = AdminToken.of(token);
        return this;
    }

    /**
     * Whether a reading with neither key nor time is known by its payload alone. Equal payloads are then one reading, so
     * this suits only payloads that carry their own time. Default: false, and such a reading gets 400.
     */
    public HttpApi payloadAsIdentity(boolean allowed) {
        payloadAsIdentity = allowed;
        return this;
    }

    /** The memory for request bodies and what is parsed from them; past it they get 503. Default: 8 MiB. */
    public HttpApi maxBufferedBytes(long bytes) {
        maxBufferedBytes = Ranges.within("maxBufferedBytes", bytes, 1, Long.MAX_VALUE);
        return this;
    }

    /** How long a client may take to send a body, or go without reading its answer. Default: 60 s. */
    public HttpApi transferTimeout(Duration timeout) {
        transferTimeout = Setting.timeout("transferTimeout", timeout);
        return this;
    }

    /** How long an admin request waits for storage before it gets 503. Default: 60 s. */
    public HttpApi storageTimeout(Duration timeout) {
        storageTimeout = Setting.timeout("storageTimeout", timeout);
        return this;
    }

    /** Gives the body of {@code /metrics}, in Prometheus's text format. Default: none, and the route answers 404. */
    public HttpApi metrics(Supplier<String> prometheusText) {
        reports = new HostReports(requireNonNull(prometheusText, "prometheusText"), reports.bus());
        return this;
    }

    /** Gives the body of {@code /bus}, with the fields that the OpenAPI document lists. Default: none, and 404. */
    public HttpApi bus(Supplier<Map<String, Object>> statistics) {
        reports = new HostReports(reports.metrics(), requireNonNull(statistics, "statistics"));
        return this;
    }

    /**
     * Returns a handler that answers every request, with 404 if the path is not its own. It works under any prefix, and
     * needs no closing: its threads are daemons that end when idle.
     */
    public HttpHandler build() {
        return UndertowHandler.of(handler(this::adminRoutes));
    }

    /** Returns all the routes, for a {@code WeirServlet}. It needs no Undertow. */
    public HttpRoutes routes() {
        return handler(this::adminRoutes);
    }

    /** As {@link #routes}, but only those that take readings: from devices, as events, and from sources. */
    public HttpRoutes ingestionRoutes() {
        return handler(bodies -> List.of());
    }

    private Handler handler(Function<Bodies, List<Route>> more) {
        var bodies = new Bodies("weir-http-decode", maxBufferedBytes);
        var ingestion = new Ingestion(weir, bodies, payloadAsIdentity);
        var routes = new ArrayList<Route>();
        routes.add(Route.of("POST /devices/{}/readings", ingestion::reading).withBody());
        routes.add(Route.of("POST /events", ingestion::events).withBody());
        routes.addAll(more.apply(bodies));
        return new SourceRoutes(weir, bodies, new Router(routes, adminToken, MAX_UNSENT_BYTES, transferTimeout));
    }

    private List<Route> adminRoutes(Bodies bodies) {
        var admin = new Admin(
                adminToken, bodies, new WorkPool("weir-http-admin", STORAGE_THREADS, STORAGE_QUEUE), storageTimeout);
        // Threads of their own, so that the answers that explain a stall do not queue behind it.
        var fromMemory = new Admin(
                adminToken, bodies, new WorkPool("weir-http-monitor", MEMORY_THREADS, STORAGE_QUEUE), storageTimeout);
        var monitors = new Monitors(adminToken, weir.tokens(), storageTimeout);
        var devices = new DeviceRoutes(weir.devices(), weir.monitoring(), weir.time());
        var activity = new ActivityRoutes(weir.monitoring());
        var files = new ConsoleFiles();
        HostReports host = reports;
        var quarantine = new QuarantineRoutes(weir.quarantine());
        var node = new NodeRoutes(weir, adminToken);
        return List.of(
                Route.of("GET /health", node::health),
                Route.of("GET /status", admin.orMonitor(monitors, node::status)),
                Route.of("GET /devices", admin.of(devices::list)).with("after", "limit", "q", "silentFor"),
                Route.of("GET /devices/{}", admin.of(devices::show)),
                Route.of("PUT /devices/{}", admin.withBody(devices::save)).withBody(),
                Route.of("DELETE /devices/{}", admin.of(devices::erase)),
                Route.of("DELETE /devices/{}/readings", admin.of(devices::deleteReadings))
                        .with("from", "to"),
                Route.of("POST /quarantine/release", admin.of(quarantine::releaseAll))
                        .with("after", "reason", "register", "upTo"),
                Route.of("GET /quarantine", admin.of(quarantine::list)).with("after", "limit"),
                Route.of("GET /quarantine/{}", admin.of(quarantine::read)).with("after", "limit"),
                Route.of("DELETE /quarantine/{}", admin.of(quarantine::drop)).with("reason", "upTo"),
                Route.of("POST /quarantine/{}/release", admin.of(quarantine::release))
                        .with("reason", "upTo"),
                Route.of("GET /pipeline", fromMemory.of(request -> node::pipeline)),
                Route.of("GET /activity", fromMemory.of(activity::rankings)).with("limit"),
                Route.of("GET /activity/{}", fromMemory.of(activity::show)),
                Route.of("GET /metrics", fromMemory.orMonitor(monitors, host::metricsReply)),
                Route.of("GET /bus", fromMemory.of(request -> host::busReply)),
                Route.of("GET /openapi.yaml", fromMemory.of(request -> () -> files.file("openapi.yaml"))),
                Route.of("GET /console/{}", files::asset),
                Route.of("GET /", files::page));
    }
}
