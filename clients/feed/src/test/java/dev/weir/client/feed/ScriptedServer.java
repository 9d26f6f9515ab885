package dev.weir.client.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Gives the answers that a test has lined up, for the failures that a real server will not produce on demand. */
final class ScriptedServer implements AutoCloseable {
    final List<URI> requests = new CopyOnWriteArrayList<>();

    private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    ScriptedServer() throws IOException {
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI());
            HttpHandler answer = answers.poll();
            if (answer != null) {
                answer.handle(exchange);
            }
        });
        server.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** A request past the last answer is left waiting. */
    void willAnswer(HttpHandler... next) {
        answers.addAll(List.of(next));
    }

    static HttpHandler page(String cursor, String... ids) {
        String body = Arrays.stream(ids)
                .map("{\"id\":\"%s\",\"type\":\"t\",\"time\":\"2026-03-01T10:00:00Z\"}"::formatted)
                .collect(Collectors.joining(",", "[", "]"));
        return answer(200, body, "Link", link(cursor));
    }

    static String link(String cursor) {
        return "<orders?lastEventId=" + cursor + "&timeout=0>; rel=\"next\"";
    }

    static HttpHandler answer(int status, String body, String... headers) {
        return exchange -> {
            for (int i = 0; i < headers.length; i += 2) {
                exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            begin(exchange, status, body);
            exchange.close();
        };
    }

    static void begin(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
