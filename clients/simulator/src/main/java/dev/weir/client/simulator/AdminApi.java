package dev.weir.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Requests to a server's HTTP side, with a token. */
public final class AdminApi {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int MAX_QUOTED_BYTES = 300;

    private final HttpClient http;
    private final String base;
    private final String authorization;

    /** @param base the server's HTTP address, such as {@code http://127.0.0.1:8080} */
    public AdminApi(URI base, String token) {
        this(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(), base, token);
    }

    /** Uses a client of the caller's, such as one that trusts a private certificate. */
    public AdminApi(HttpClient http, URI base, String token) {
        this.http = http;
        this.base = base.toString().replaceFirst("/+$", "");
        this.authorization = "Bearer " + token.strip();
    }

    HttpResponse<byte[]> get(String path) throws IOException, InterruptedException {
        return send(request(path).build());
    }

    void put(String path, byte[] json) throws IOException, InterruptedException {
        send(request(path)
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofByteArray(json))
                .build());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path)).timeout(TIMEOUT).header("Authorization", authorization);
    }

    private HttpResponse<byte[]> send(HttpRequest request) throws IOException, InterruptedException {
        String what = request.method() + " " + request.uri();
        HttpResponse<byte[]> response;
        try {
            response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new IOException(what + " failed: " + e, e);
        }
        if (response.statusCode() / 100 != 2) {
            byte[] body = response.body();
            String problem = new String(body, 0, Math.min(body.length, MAX_QUOTED_BYTES), UTF_8);
            throw new IOException(what + " was answered with " + response.statusCode() + ": " + problem);
        }
        return response;
    }
}
