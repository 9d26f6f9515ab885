package dev.weir.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/** A server's status, readings feed and device registry, on loopback. A cursor is an index into the feed. */
final class FakeAdminApi implements AutoCloseable {
    static final String TOKEN = "admin-token";
    private static final int PAGE = 25;

    final List<String> feed = new CopyOnWriteArrayList<>();
    final Map<String, String> registered = new ConcurrentHashMap<>();
    volatile LongSupplier backlog = () -> 0;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    FakeAdminApi() throws IOException {
        server.createContext("/", this::handle);
        server.start();
    }

    static String entry(FakeServer.Stored reading) {
        String time = reading.timeMs() == 0 ? "" : "\"devicetime\":\"" + Instant.ofEpochMilli(reading.timeMs()) + "\",";
        return """
                {"specversion":"1.0","subject":"%s",%s"messageid":"%d","datacontenttype":"application/json","data": %s}""".formatted(reading.device(), time, reading.sequence(), reading.payload());
    }

    URI base() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        URI uri = exchange.getRequestURI();
        if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            respond(exchange, 401, "{\"detail\":\"the token is wrong\"}");
        } else if (uri.getPath().equals("/status")) {
            respond(exchange, 200, "{\"backlog\":" + backlog.getAsLong() + "}");
        } else if (uri.getPath().equals("/feeds/readings")) {
            String cursor = uri.getQuery().substring("lastEventId=".length());
            int from = cursor.equals("now") ? feed.size() : cursor.isEmpty() ? 0 : Integer.parseInt(cursor);
            int to = Math.min(feed.size(), from + PAGE);
            exchange.getResponseHeaders().add("Link", "<?lastEventId=" + to + ">; rel=\"next\"");
            respond(exchange, 200, "[" + String.join(",", feed.subList(from, to)) + "]");
        } else {
            registered.put(
                    exchange.getRequestMethod() + " " + uri.getRawPath(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            respond(exchange, 201, "{}");
        }
    }

    private static void respond(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        // A fresh connection spares each answer this server's delay from Nagle's algorithm.
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(status, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }
}
