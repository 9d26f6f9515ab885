package dev.weir.adapters.feed;

import static dev.weir.adapters.feed.Node.assertProblem;
import static dev.weir.adapters.feed.Node.next;
import static dev.weir.adapters.feed.Node.originIds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.application.Role;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.util.ArrayList;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongPollTest {
    private static final String WAIT = "/feeds/orders?timeout=100000";

    private final Node node = new Node();

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aWaitingClientGetsTheReadingThatADeviceSends() {
        var waiting = node.ask("/feeds/readings?timeout=100000");
        node.awaitWaiting(1);

        node.weir
                .receive(Message.keyed(DeviceId.of("m"), "k", Payload.json("1")))
                .join();

        assertThat(Node.json(waiting.join()).findValuesAsText("messageid")).containsExactly("k");
    }

    @Test
    void aWaitThatRunsOutIsEmptyAndItsLinkWaitsAgainFromThere() {
        Cursor end = node.order(1, 3);

        var page = node.get("/feeds/orders?lastEventId=now&timeout=20");

        assertThat(page.body()).isEqualTo("[]");
        assertThat(next(page).getQuery()).isEqualTo("lastEventId=" + end.text() + "&timeout=20");
    }

    @Test
    void anEntryWakesOnlyThoseWhoseFilterItMatches() {
        var one = node.ask(WAIT + "&subject=o1");
        var two = node.ask(WAIT + "&subject=o2");
        node.awaitWaiting(2);

        node.order(1, 1);
        assertThat(originIds(one.join())).containsExactly("1");
        assertThat(node.weir.feeds().waiting()).isEqualTo(1);

        node.order(2, 3);
        assertThat(originIds(two.join())).containsExactly("2");
    }

    @Test
    void manyWaitingClientsShareOneQuery() {
        var first = node.ask(WAIT);
        node.awaitWaiting(1);
        int before = node.storage.calls("feeds.scan");
        var crowd = Stream.generate(() -> node.ask(WAIT)).limit(100).toList();
        node.awaitWaiting(101);

        node.order(1, 1);

        assertThat(originIds(first.join())).containsExactly("1");
        crowd.forEach(client -> assertThat(originIds(client.join())).containsExactly("1"));
        assertThat(node.storage.calls("feeds.scan") - before).isBetween(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "text/event-stream"})
    void waitingClientsThatVanishLeaveNoWaiterAndNoConnection(String accept) throws Exception {
        var clients = new ArrayList<Wire>();
        for (int i = 0; i < 200; i++) {
            clients.add(new Wire(node).request("GET " + WAIT + " HTTP/1.1", "Accept: " + accept));
        }
        node.awaitWaiting(200);
        assertThat(node.openConnections()).isEqualTo(200);

        for (int i = 0; i < 200; i++) {
            clients.get(i).socket.setSoLinger(i % 2 == 0, 0);
            clients.get(i).close();
        }

        // Sooner than a heartbeat could have found out.
        await().until(() -> node.openConnections() + node.weir.feeds().waiting() == 0);
    }

    @Test
    void aRequestSentBehindAWaitingOneIsAnsweredAfterIt() throws Exception {
        try (Wire wire = new Wire(node).request("GET " + WAIT + " HTTP/1.1")) {
            node.awaitWaiting(1);
            wire.request("GET /feeds/nothing HTTP/1.1", "Connection: close");
            node.get("/feeds");
            node.order(1, 1);

            assertThat(wire.readToEnd()).containsSubsequence("HTTP/1.1 200", "\"originid\":\"1\"", "HTTP/1.1 404");
        }
    }

    @Test
    void aClientThatHasOnlyFinishedSendingGetsItsAnswer() throws Exception {
        node.order(1, 1);
        try (Wire wire = new Wire(node).request("GET " + WAIT + " HTTP/1.1")) {
            wire.socket.shutdownOutput();

            assertThat(wire.readToEnd()).contains("\"originid\":\"1\"");
        }
    }

    @Test
    void pastTheLimitOfWaitingClientsTheNextIsRefusedUntilOneHasGone() {
        try (var small = new Node(routes -> routes.maxWaiting(1))) {
            var first = small.ask(WAIT);
            small.awaitWaiting(1);

            assertProblem(small.get(WAIT), 503, "1 clients are waiting");
            assertThat(small.get("/feeds/orders").statusCode()).isEqualTo(200);
            small.order(1, 1);
            assertThat(originIds(first.join())).containsExactly("1");
            Node.until(() -> small.get(WAIT).statusCode() == 200);
        }
    }

    @Test
    void stoppingAnswersThoseWhoWait() {
        var waiting = node.ask(WAIT);
        node.awaitWaiting(1);

        node.closeRoutes();

        assertThat(waiting.join().body()).isEqualTo("[]");
        assertProblem(node.get(WAIT), 503, "stopping");
    }

    @Test
    void aNodeWithoutTheRoleAnswersPollsButLetsNoOneWait() {
        try (var other = new Node(core -> core.roles(Set.of(Role.RECEIVE)), routes -> routes)) {
            assertThat(other.get("/feeds/orders").body()).isEqualTo("[]");
            assertProblem(other.get(WAIT), 503, "lacks the role feeds");
        }
    }
}
