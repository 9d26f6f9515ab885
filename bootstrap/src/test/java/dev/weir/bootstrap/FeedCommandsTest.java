package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bootstrap.server.Server;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedCommandsTest {
    @TempDir
    Path data;

    private Outcome token(Object... arguments) {
        return Outcome.of(Stream.of(new Object[] {"token"}, arguments, new Object[] {"--data", data})
                .flatMap(Stream::of)
                .toArray());
    }

    @Test
    void aTokenIsAddedListedAndRevoked() throws Exception {
        try (Server server = Servers.start(data)) {
            var consumer = new Api(
                    server.url(),
                    token("add", "web", "--read", "readings, latest").out().strip());

            assertThat(consumer.get("/feeds").findValuesAsText("name")).containsExactly("latest", "readings");
            assertThat(token("list").out()).matches("NAME +MADE +READ +APPEND\\Rweb +\\S+ +latest,readings +-\\R");
            token("add", "web", "--read", "latest").assertFailed(1, "\"web\" already");
            token("add", "app", "--read", "odrers").assertFailed(1, "no feed \"odrers\"");
            token("add", "app").assertFailed(2, "--read");
            token("list", "--admin-token", "wrong").assertFailed(1, "token is wrong");
            token("list", "--url", "127.0.0.1:" + Ports.free()).assertFailed(1, "no server answers");

            assertThat(token("revoke", "web").status()).isZero();

            assertThat(consumer.admin("GET", "/feeds", "").statusCode()).isEqualTo(401);
            token("revoke", "web").assertFailed(1, "no token named \"web\"");
        }
    }

    @Test
    void flagsSetOriginsAndARetentionThatTheStoreRemembers() throws Exception {
        try (Server server = Servers.start(data, "--feed-retention", "7d", "--cors-origins", "http://a, http://b")) {
            assertThat(Api.of(server)
                            .send("OPTIONS", "/feeds/latest", "", "Origin", "http://b")
                            .statusCode())
                    .isEqualTo(204);
        }
        try (Server server = Servers.start(data)) {
            assertThat(Api.of(server).get("/feeds").findValuesAsText("retention"))
                    .containsExactly("P7D");
        }
        Servers.failToServe(data, "--reading-retention", "0s").assertFailed(2, "--reading-retention", "one second");
        Servers.failToServe(data, "--cors-origins", "a.example").assertFailed(2, "not an origin");
    }

    @Test
    void sigtermEndsAStreamInGoodOrderAndItsTokenIsNeverLogged() throws Exception {
        try (JavaProcess server = WeirProcess.serve(data)) {
            Api api = WeirProcess.api(server, data);
            String secret = token("add", "web", "--read", "readings").out().strip();
            try (var socket = new Socket(api.url().getHost(), api.url().getPort())) {
                String broken = "GET /feeds/readings?access_token=" + secret + "%zz HTTP/1.0\r\n\r\n";
                socket.getOutputStream().write(broken.getBytes(StandardCharsets.UTF_8));
                assertThat(socket.getInputStream().readAllBytes())
                        .asString()
                        .contains(" 400 ")
                        .doesNotContain(secret);
            }
            try (Stream<String> lines = new FeedReads(api).openStream("readings?access_token=" + secret)) {
                server.terminate();

                assertThat(lines.toList()).contains("event: problem").anyMatch(line -> line.contains("stopping"));
            }
            assertThat(server.output()).contains("Weir has stopped.").doesNotContain(secret, "ERROR");
        }
    }
}
