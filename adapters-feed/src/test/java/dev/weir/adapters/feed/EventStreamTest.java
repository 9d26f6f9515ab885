package dev.weir.adapters.feed;

import static dev.weir.adapters.feed.Node.assertProblem;
import static dev.weir.adapters.feed.Node.numbers;
import static dev.weir.adapters.feed.Node.originIds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.Cursor;
import dev.weir.testkit.fault.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventStreamTest {
    private static final String LARGE = "\"" + "x".repeat(100_000) + "\"";

    private final Node node = new Node();

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aStreamGivesTheHistoryAndThenTheNews() throws Exception {
        node.order(1, 2500);
        try (var stream = new Listener(node.uri("/feeds/orders"))) {
            assertThat(stream.entries(2500)).isEqualTo(node.readAll("/feeds/orders"));

            node.order(2501, 2502);

            assertThat(originIds(stream.entries(2))).containsExactly("2501", "2502");
            assertThat(Node.header(stream.response, "Content-Type")).isEqualTo("text/event-stream");
            assertThat(Node.header(stream.response, "Cache-Control")).isEqualTo("no-store");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anAppendJustAsTheStreamTurnsFromHistoryToNewsComesOnce(int afterQuery) throws Exception {
        node.order(1, 1);
        var queries = new AtomicInteger();
        node.storage.always("feeds.scan", call -> {
            Object page = call.proceed();
            if (queries.incrementAndGet() == afterQuery) {
                node.order(2, 2);
            }
            return page;
        });
        try (var stream = new Listener(node.uri("/feeds/orders"))) {
            assertThat(originIds(stream.entries(2))).containsExactly("1", "2");

            node.order(3, 3);

            assertThat(originIds(stream.entries(1))).containsExactly("3");
        }
    }

    @Test
    void theHeaderBeatsTheQuery() throws Exception {
        Cursor first = node.order(1, 1);
        node.order(2, 2);

        try (var stream = new Listener(node.uri("/feeds/orders?lastEventId=now"), "Last-Event-ID", first.text())) {
            assertThat(originIds(stream.entries(1))).containsExactly("2");
        }
    }

    @Test
    void aStreamFromNowTellsAtOnceWhereThatIs() throws Exception {
        String end = node.order(1, 3).text();

        try (var stream = new Listener(node.uri("/feeds/orders?lastEventId=now"))) {
            assertThat(stream.block())
                    .isEqualTo(Map.of("event", "position", "id", end, "data", "{\"cursor\":\"" + end + "\"}"));
        }
    }

    @Test
    void anIdleStreamHasHeartbeatsAndAQuietFilterHasItsPositionMovedOn() throws Exception {
        try (var lively = new Node(routes -> routes.heartbeat(Duration.ofMillis(10)));
                var stream = new Listener(lively.uri("/feeds/orders?subject=other"))) {
            for (int i = 0; i < 3; i++) {
                assertThat(stream.block()).containsOnlyKeys("");
            }

            Cursor end = lively.order(1, 3);

            assertThat(stream.event()).containsEntry("event", "position").containsEntry("id", end.text());
        }
    }

    @Test
    void jsonWithLineBreaksStaysOneEventAndThePageKeepsThem() throws Exception {
        String data = "{\r\n\n\"text\": \"one\\ntwo \u2028 \uD83D\uDE00\"\r}";
        try (var stream = new Listener(node.uri("/feeds/orders"))) {
            node.order(1, 1, data);

            assertThat(stream.entries(1).get(0).get("data")).isEqualTo(Node.json(data));
            assertThat(node.get("/feeds/orders?timeout=9000").body()).contains(data);
        }
    }

    @Test
    void aClientThatStopsReadingIsReadNoFurtherForAndResumesWithoutLoss() throws Exception {
        try (var strict = new Node(routes -> routes.transferTimeout(Duration.ofMillis(300)));
                var stalled = new Wire(strict)) {
            for (int n = 1; n <= 300; n += 50) {
                strict.order(n, n + 49, LARGE);
            }
            stalled.request("GET /feeds/orders HTTP/1.0", "Accept: text/event-stream");
            Node.until(() -> strict.storage.calls("feeds.scan") > 0 && strict.openConnections() == 0);

            assertThat(strict.storage.calls("feeds.scan")).as("of 30 pages").isLessThan(10);
            List<String> got = Pattern.compile("id: (\\S+)\ndata: .*\n\n")
                    .matcher(stalled.readToEnd())
                    .results()
                    .map(event -> event.group(1))
                    .toList();
            assertThat(originIds(strict.readAll("/feeds/orders?lastEventId=" + got.get(got.size() - 1))))
                    .isEqualTo(numbers(got.size() + 1, 300));
        }
    }

    @Test
    void whileAStalledClientHoldsAllTheMemoryOthersGetShorterPagesAndMissNothing() throws Exception {
        try (var tight = new Node(routes -> routes.maxUnsentBytes(1));
                var stalled = new Wire(tight)) {
            for (int n = 1; n <= 10_000; n += 5000) {
                tight.order(n, n + 4999, "\"" + "x".repeat(1000) + "\"");
            }
            stalled.request("GET /feeds/orders HTTP/1.0", "Accept: text/event-stream", "Connection: close");
            Node.until(() -> originIds(tight.get("/feeds/orders?limit=100")).size() < 10);

            try (var other = new Listener(tight.uri("/feeds/orders?limit=100"))) {
                assertThat(originIds(other.entries(200))).isEqualTo(numbers(1, 200));
            }
            stalled.socket.close();
            Node.until(() -> originIds(tight.get("/feeds/orders?limit=100")).size() == 100);
        }
    }

    @Test
    void aStreamThatHadToWaitForItsReaderGoesOn() throws Exception {
        try (var stream = new Listener(node.uri("/feeds/orders"))) {
            for (int n = 1; n <= 150; n += 50) {
                node.order(n, n + 49, LARGE);
            }

            assertThat(originIds(stream.entries(150))).isEqualTo(numbers(1, 150));
        }
    }

    @Test
    void aRequestThatCanNeverWorkGetsAStatusThatEndsAnEventSource() {
        String foreign = node.weir.feeds().end(Node.CUSTOMERS).text();

        assertProblem(node.get("/feeds/odrers", "Accept", "text/event-stream"), 404, "odrers");
        assertProblem(
                node.get("/feeds/orders", "Accept", "text/event-stream", "Last-Event-ID", foreign), 410, "another");
    }

    @Test
    void aFailureThatWillPassGetsAStreamThatEndsSoThatAnEventSourceComesBack() throws Exception {
        String secret = node.token("web", Node.ORDERS);
        node.storage.always("feeds", Fault.FAIL);
        node.storage.always("tokens", Fault.FAIL);

        try (var admin = new Listener(node.uri("/feeds/orders"));
                var consumer = new Listener(node.uri("/feeds/orders?access_token=" + secret))) {
            admin.assertEndsWith(503, "storage");
            consumer.assertEndsWith(503, "storage");
        }
    }

    @Test
    void renewingTheEpochEndsAnOpenStream() throws Exception {
        try (var stream = new Listener(node.uri("/feeds/orders"))) {
            node.awaitWaiting(1);

            node.weir.feeds().renewEpochs();

            stream.assertEndsWith(410, "restored");
        }
    }

    @Test
    void stoppingEndsEachStreamCleanly() throws Exception {
        try (var stream = new Listener(node.uri("/feeds/orders"))) {
            node.awaitWaiting(1);

            node.closeRoutes();

            stream.assertEndsWith(503, "stopping");
        }
        try (var late = new Listener(node.uri("/feeds/orders"))) {
            late.assertEndsWith(503, "stopping");
        }
    }
}
