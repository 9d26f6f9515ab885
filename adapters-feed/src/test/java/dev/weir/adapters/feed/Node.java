package dev.weir.adapters.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.application.Weir;
import dev.weir.application.WeirBuilder;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.support.servlet.WeirServlet;
import dev.weir.support.web.Bodies;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.Ports;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.memory.MemoryStorage;
import dev.weir.testkit.tomcat.OnTomcat;
import dev.weir.testkit.tomcat.TomcatHost;
import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpHandler;
import io.undertow.server.ServerConnection;
import io.undertow.server.handlers.ResponseCodeHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Weir and its feed routes on a loopback port, mounted below a path, and a client for them. */
final class Node implements AutoCloseable {
    static final String ADMIN = "admin-token";
    static final FeedName ORDERS = FeedName.of("orders");
    static final FeedName CUSTOMERS = FeedName.of("customers");
    static final ObjectMapper JSON = new ObjectMapper();
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final ManualClock clock = new ManualClock();
    final FaultyStorage storage = new FaultyStorage(new MemoryStorage());
    final int port = Ports.free();
    final Weir weir;
    private final UnaryOperator<FeedRoutes.Builder> settings;
    private final Set<ServerConnection> connections = ConcurrentHashMap.newKeySet();
    private Runnable closeRoutes;
    private Runnable stopServer;

    Node() {
        this(routes -> routes);
    }

    Node(UnaryOperator<FeedRoutes.Builder> settings) {
        this(core -> core, settings);
    }

    /** It has the event feed {@link #ORDERS} and the state feed {@link #CUSTOMERS}. */
    Node(UnaryOperator<WeirBuilder> core, UnaryOperator<FeedRoutes.Builder> settings) {
        this.settings = settings;
        weir = core.apply(Weir.builder(storage).time(clock).unknownDevices(UnknownDevicePolicy.REGISTER))
                .build();
        weir.feeds().create(ORDERS, FeedKind.EVENT);
        weir.feeds().create(CUSTOMERS, FeedKind.STATE);
        weir.start();
        serve();
    }

    void serve() {
        FeedRoutes.Builder routes = settings.apply(FeedRoutes.builder(weir).adminToken(ADMIN));
        if (OnTomcat.isActive()) {
            var servlet = WeirServlet.of(routes.routes());
            closeRoutes = servlet::close;
            stopServer = new TomcatHost(port, "", "/iot/*", TomcatHost.NO_FILTER, servlet)::close;
        } else {
            serveOnUndertow(routes.build());
        }
    }

    private void serveOnUndertow(FeedRoutes routes) {
        HttpHandler mounted = Handlers.path().addPrefixPath("/iot", routes.handler(new ResponseCodeHandler(418)));
        Undertow server = Undertow.builder()
                .addHttpListener(port, "127.0.0.1", exchange -> {
                    connections.add(exchange.getConnection());
                    mounted.handleRequest(exchange);
                })
                .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, Bodies.MAX_DISCARDED_BYTES)
                .setIoThreads(2)
                .setWorkerThreads(1)
                .build();
        server.start();
        closeRoutes = routes::close;
        stopServer = server::stop;
    }

    void closeRoutes() {
        closeRoutes.run();
    }

    void stopServing() {
        closeRoutes.run();
        stopServer.run();
    }

    long openConnections() {
        return connections.stream().filter(ServerConnection::isOpen).count();
    }

    void store(Message... messages) {
        for (Message message : messages) {
            assertThat(weir.receive(message).join()).isInstanceOf(Receipt.Accepted.class);
        }
        weir.settle();
    }

    /** Appends the orders with these numbers, the last included, and returns the feed's end. */
    Cursor order(int first, int last) {
        return order(first, last, "{}");
    }

    Cursor order(int first, int last, String json) {
        Payload data = Payload.json(json);
        return weir.feeds()
                .append(
                        ORDERS,
                        IntStream.rangeClosed(first, last)
                                .mapToObj(n -> Event.of("shop", "" + n, "order", "o" + n, data))
                                .toList())
                .end();
    }

    static List<String> numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(String::valueOf).toList();
    }

    String token(String name, FeedName read) {
        return weir.tokens().issue(name, Set.of(read), Set.of()).secret();
    }

    void awaitWaiting(int readers) {
        until(() -> weir.feeds().waiting() == readers);
    }

    static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }

    URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + "/iot" + path);
    }

    /** The headers are names and values in turn. Unless they hold another, the admin token is shown; "" shows none. */
    static HttpRequest.Builder request(URI uri, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri);
        if (!List.of(headers).contains("Authorization")) {
            request.header("Authorization", "Bearer " + ADMIN);
        }
        for (int i = 0; i < headers.length; i += 2) {
            if (!headers[i + 1].isEmpty()) {
                request.header(headers[i], headers[i + 1]);
            }
        }
        return request;
    }

    CompletableFuture<HttpResponse<String>> ask(String path, String... headers) {
        return HTTP.sendAsync(request(uri(path), headers).build(), HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> get(String path, String... headers) {
        return ask(path, headers).join();
    }

    HttpResponse<String> get(URI uri) {
        return HTTP.sendAsync(request(uri).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    HttpResponse<String> send(String method, String path, String body, String... headers) {
        HttpRequest request = request(uri(path), headers)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    /** Follows next links until the feed says that there is no more. */
    List<JsonNode> readAll(String path) {
        var entries = new ArrayList<JsonNode>();
        for (var page = get(path); !page.body().equals("[]"); page = get(next(page))) {
            assertThat(page.statusCode()).as(page.body()).isEqualTo(200);
            json(page).forEach(entries::add);
        }
        return entries;
    }

    static List<String> originIds(List<JsonNode> entries) {
        return entries.stream().map(entry -> entry.get("originid").asText()).toList();
    }

    static List<String> originIds(HttpResponse<String> page) {
        assertThat(page.statusCode()).as(page.body()).isEqualTo(200);
        return json(page).findValuesAsText("originid");
    }

    static URI next(HttpResponse<?> response) {
        String link = header(response, "Link");
        assertThat(link).endsWith(">; rel=\"next\"");
        return response.uri().resolve(link.substring(1, link.indexOf('>')));
    }

    static String header(HttpResponse<?> response, String name) {
        return response.headers().firstValue(name).orElse("");
    }

    static JsonNode json(HttpResponse<String> response) {
        return json(response.body());
    }

    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void assertProblem(HttpResponse<String> response, int status, String... causes) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(header(response, "Content-Type")).isEqualTo("application/problem+json");
        assertThat(header(response, "Cache-Control")).isEqualTo("no-store");
        assertThat(json(response).get("detail").asText()).contains(causes);
    }

    @Override
    public void close() {
        stopServing();
        weir.close();
    }
}
