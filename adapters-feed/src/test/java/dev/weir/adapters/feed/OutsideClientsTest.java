package dev.weir.adapters.feed;

import static dev.weir.adapters.feed.Node.ORDERS;
import static dev.weir.adapters.feed.Node.numbers;
import static dev.weir.adapters.feed.Node.originIds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Event;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import dev.weir.testkit.Prerequisite;
import dev.weir.testkit.fault.Fault;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.http.HttpMessageFactory;
import io.cloudevents.jackson.JsonFormat;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that know nothing of Weir. */
class OutsideClientsTest {
    private static final Path SCRIPTS = Path.of("src/test/scripts");
    private static final ObjectMapper SDK = new ObjectMapper().registerModule(JsonFormat.getCloudEventJacksonModule());

    private final Node node = new Node(routes -> routes.heartbeat(Duration.ofMillis(100)));

    @AfterEach
    void stop() {
        node.close();
    }

    private CloudEvent[] readWithSdk(String feed) throws IOException {
        return SDK.readValue(node.get("/feeds/" + feed).body(), CloudEvent[].class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theCloudEventsSdkAppendsInEitherModeAndReadsItsEventBack(boolean binary) throws Exception {
        CloudEvent sent = CloudEventBuilder.v1()
                .withId("50% off")
                .withSource(URI.create("https://shop.example/till"))
                .withType("order")
                .withSubject("o1")
                .withTime(OffsetDateTime.parse("2020-01-01T10:00:00+02:00"))
                .withExtension("tenant", "north")
                .withData("application/json", "{\"sum\":12}".getBytes(UTF_8))
                .build();
        HttpRequest.Builder request = Node.request(node.uri("/feeds/orders"));
        var writer = HttpMessageFactory.createWriter(
                request::header, body -> request.POST(HttpRequest.BodyPublishers.ofByteArray(body)));
        if (binary) {
            writer.writeBinary(sent);
        } else {
            writer.writeStructured(sent, new JsonFormat());
        }

        assertThat(Node.HTTP
                        .send(request.build(), HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("\"appended\":1");

        assertThat(readWithSdk("orders")).singleElement().satisfies(entry -> {
            assertThat(entry.getExtension("originid")).isEqualTo("50% off");
            assertThat(entry.getExtension("originsource")).isEqualTo("https://shop.example/till");
            assertThat(entry.getExtension("origintime")).isEqualTo("2020-01-01T10:00:00+02:00");
            assertThat(entry.getExtension("tenant")).isEqualTo("north");
            assertThat(entry.getData().toBytes()).isEqualTo(sent.getData().toBytes());
        });
    }

    @Test
    void theCloudEventsSdkReadsEachBuiltInFeed() throws Exception {
        DeviceId kept = DeviceId.of("kept");
        DeviceId erased = DeviceId.of("erased");
        node.store(
                Message.timed(kept, "1", Long.MAX_VALUE, Payload.of("", new byte[] {0, -1})),
                Message.keyed(erased, "1", Payload.json("{}")));
        node.weir.keepHouse();
        node.weir.devices().erase(erased);
        node.weir.keepHouse();

        assertThat(readWithSdk("readings"))
                .singleElement()
                .satisfies(entry -> assertThat(entry.getData().toBytes()).containsExactly(0, -1));
        for (String feed : List.of("latest", "devices")) {
            assertThat(readWithSdk(feed))
                    .extracting(entry -> entry.getSubject() + " " + entry.getExtension("method"))
                    .containsExactly("kept null", "erased DELETE");
        }
    }

    @Test
    void anEventSourceFromNowMissesNothingThroughRestartsAndAnOutageAndStopsWhenRevoked() throws Exception {
        String suite = "the EventSource test";
        Path program = Prerequisite.program("node", suite, "nodejs");
        Prerequisite.require(
                Files.exists(SCRIPTS.resolve("node_modules/eventsource")),
                suite,
                "its packages: npm install --prefix adapters-feed/" + SCRIPTS);
        node.order(1, 1);
        URI uri = node.uri("/feeds/orders?lastEventId=now&access_token=" + node.token("web", ORDERS));

        try (var client = JavaProcess.start(new ProcessBuilder(
                program.toString(), SCRIPTS.resolve("listen.mjs").toString(), uri.toString()))) {
            client.await("^position");
            node.stopServing();
            node.order(2, 3, "{\n}");
            node.storage.once("feeds.scan", Fault.FAIL);
            node.serve();
            client.await("^entry 3");
            node.stopServing();
            node.order(4, 4);
            node.serve();
            client.await("^entry 4");
            node.weir.tokens().revoke("web");

            assertThat(client.awaitExit()).isZero();
            assertThat(client.output().lines().filter(line -> !line.equals("position")))
                    .containsExactly("entry 2", "entry 3", "entry 4", "ended 401");
        }
    }

    @Test
    void feedparserWalksTheArchivesAndFindsTheEntriesOfTheFeed() throws Exception {
        Path python = Path.of("/usr/bin/python3");
        Prerequisite.require(
                Files.exists(Path.of("/usr/lib/python3/dist-packages/feedparser")),
                "the Atom test",
                "python3-feedparser");
        node.order(1, 320);
        node.weir
                .feeds()
                .append(ORDERS, List.of(Event.of("s", "321", "t", "<i>\u0001", Payload.json("\"<b>é&amp;\""))));
        String uri = node.uri("/feeds/orders").toString();
        var command = new ProcessBuilder(
                python.toString(), SCRIPTS.resolve("walk_atom.py").toString(), uri, node.token("reader", ORDERS));
        command.environment().put("no_proxy", "127.0.0.1");

        try (var client = JavaProcess.start(command)) {
            assertThat(client.awaitExit()).as(client.output()).isZero();
            assertThat(client.output().lines().map(Node::json)).isEqualTo(node.readAll("/feeds/orders"));
        }
    }

    @Test
    void nginxWithItsDefaultsPassesEventsHeartbeatsAndPagesOnAsTheyCome(@TempDir Path folder) throws Exception {
        Path nginx = Prerequisite.program("nginx", "the proxy test", "nginx");
        int port = Ports.free();
        Path config = Files.writeString(folder.resolve("nginx.conf"), """
                daemon off; master_process off; pid pid; events {}
                http {
                  access_log off; client_body_temp_path a; proxy_temp_path b;
                  fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;
                  server { listen 127.0.0.1:%d; location /weir/ { proxy_pass %s; } }
                }""".formatted(port, node.uri("/")));
        URI orders = URI.create("http://127.0.0.1:" + port + "/weir/feeds/orders");

        try (var proxy = JavaProcess.start(
                new ProcessBuilder(nginx.toString(), "-e", "stderr", "-p", folder + "/", "-c", config.toString()))) {
            Node.until(() -> listens(port) || !proxy.handle().isAlive());
            try (var stream = new Listener(orders)) {
                for (int beats = 0; beats < 3; beats++) {
                    assertThat(stream.block()).containsOnlyKeys("");
                }
                node.order(1, 2);
                assertThat(originIds(stream.entries(2))).isEqualTo(numbers(1, 2));
            }
            node.awaitWaiting(0);
            assertThat(originIds(node.get(Node.next(node.get(URI.create(orders + "?limit=1&timeout=9000"))))))
                    .containsExactly("2");
        }
    }

    private static boolean listens(int port) {
        try (var socket = new Socket("127.0.0.1", port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
