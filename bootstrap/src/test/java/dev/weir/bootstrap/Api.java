package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.bootstrap.server.Server;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** A server's HTTP side, as its operator and its devices use it. */
record Api(HttpClient client, URI url, String adminToken) {
    private static final HttpClient PLAIN =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Api(URI url, String adminToken) {
        this(PLAIN, url, adminToken);
    }

    static Api of(Server server) {
        return new Api(server.url(), server.adminToken());
    }

    HttpResponse<String> send(String method, String path, String body, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofSeconds(60))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> admin(String method, String path, String body) throws Exception {
        return send(method, path, body, "Authorization", "Bearer " + adminToken, "Content-Type", "application/json");
    }

    JsonNode get(String path) throws Exception {
        HttpResponse<String> answer = admin("GET", path, "");
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return new ObjectMapper().readTree(answer.body());
    }

    long count(String name) throws Exception {
        return get("/status").required(name).asLong();
    }

    int postReading(String device, String key, String json) throws Exception {
        String path = "/devices/" + device + "/readings";
        return send("POST", path, json, "Idempotency-Key", key, "Content-Type", "application/json")
                .statusCode();
    }
}
