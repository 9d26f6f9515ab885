package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Host.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.adapters.spring.Host.Part;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weir's routes in an application that has no security at all. */
class OpenWebTest {

    private static final String TOKEN = "an-admin-token-of-some-length";

    @TempDir
    Path folder;

    @Test
    void noRouteIsServedUnlessAskedFor() {
        try (Host host = Host.onSqlite(folder).with(Part.WEB).start()) {
            assertThat(send(host.request("/weir/feeds")).statusCode()).isEqualTo(404);
            assertThat(send(host.reading("meter", "{}")).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void feedsNeedATokenAndAGracefulShutdownAnswersThoseWhoWait() throws Exception {
        CompletableFuture<HttpResponse<String>> poll;
        HttpResponse<Stream<String>> stream;
        try (Host host = Host.onSqlite(folder)
                .with(Part.WEB)
                .with(
                        "server.shutdown=graceful",
                        // A shutdown that waited for the readers would outlast the test's time limit.
                        "spring.lifecycle.timeout-per-shutdown-phase=5m",
                        "weir.http.path=/iot/v1",
                        "weir.http.feeds=true",
                        "weir.http.admin-token=" + TOKEN)
                .start()) {
            assertThat(send(host.request("/iot/v1/feeds/readings")).statusCode())
                    .isEqualTo(401);
            assertThat(send(withToken(host, "/devices")).statusCode()).isEqualTo(404);

            poll = Host.sendAsync(withToken(host, "/feeds/readings?timeout=60000"));
            stream = Host.HTTP.send(
                    withToken(host, "/feeds/readings")
                            .header("Accept", "text/event-stream")
                            .build(),
                    BodyHandlers.ofLines());
            await().until(() -> host.weir().feeds().waiting() == 2);
        }

        assertThat(poll.join().statusCode()).isEqualTo(200);
        assertThat(poll.join().body()).isEqualTo("[]");
        assertThat(stream.body()).anyMatch(line -> line.contains("the server is stopping"));
    }

    @Test
    void actuatorIsDownWithTheCauseWhileWeirHasAProblem() {
        try (Host host = Host.onSqlite(folder)
                .with(Part.WEB, Part.ACTUATOR)
                .with("management.endpoint.health.show-details=always")
                .start()) {
            host.weir().close();

            HttpResponse<String> health = send(host.request("/actuator/health"));
            assertThat(health.statusCode()).isEqualTo(503);
            assertThat(health.body()).contains("\"problems\":[\"closed\"");
        }
    }

    private static HttpRequest.Builder withToken(Host host, String path) {
        return host.request("/iot/v1" + path).header("Authorization", "Bearer " + TOKEN);
    }
}
