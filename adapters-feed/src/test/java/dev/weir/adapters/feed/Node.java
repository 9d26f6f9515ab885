package dev.weir.adapters.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.application.Weir;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Message;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.memory.MemoryStorage;
import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.server.handlers.ResponseCodeHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Weir and its feed routes on a loopback port, mounted below a path, and a client for them. */
final class Node implements AutoCloseable {
    static final String ADMIN = "admin-token";
    static final ObjectMapper JSON = new ObjectMapper();
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final ManualClock clock = new ManualClock();
    final FaultyStorage storage = new FaultyStorage(new MemoryStorage());
    final Weir weir = Weir.builder(storage)
            .time(clock)
            .unknownDevices(UnknownDevicePolicy.REGISTER)
            .build();
    private final FeedRoutes routes = FeedRoutes.builder(weir).adminToken(ADMIN).build();
    private final Undertow server = Undertow.builder()
            .addHttpListener(
                    0, "127.0.0.1", Handlers.path().addPrefixPath("/iot", routes.handler(new ResponseCodeHandler(418))))
            .build();

    Node() {
        server.start();
    }

    void store(Message... messages) {
        for (Message message : messages) {
            var receipt = weir.receive(message);
            while (!receipt.isDone()) {
                weir.step();
            }
        }
        weir.settle();
    }

    URI uri(String path) {
        var address = (InetSocketAddress) server.getListenerInfo().get(0).getAddress();
        return URI.create("http://127.0.0.1:" + address.getPort() + "/iot" + path);
    }

    HttpResponse<String> get(String path) {
        return get(uri(path));
    }

    HttpResponse<String> get(URI uri) {
        return HTTP.sendAsync(
                        HttpRequest.newBuilder(uri)
                                .header("Authorization", "Bearer " + ADMIN)
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    static URI next(HttpResponse<?> response) {
        String link = response.headers().firstValue("Link").orElseThrow();
        assertThat(link).endsWith(">; rel=\"next\"");
        return response.uri().resolve(link.substring(1, link.indexOf('>')));
    }

    static JsonNode json(HttpResponse<String> response) {
        try {
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        routes.close();
        server.stop();
        weir.close();
    }
}
