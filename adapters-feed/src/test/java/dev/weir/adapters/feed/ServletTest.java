package dev.weir.adapters.feed;

import static dev.weir.adapters.feed.Node.assertProblem;
import static dev.weir.adapters.feed.Node.originIds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.support.http.Permissions;
import dev.weir.support.servlet.WeirServlet;
import dev.weir.testkit.tomcat.TomcatHost;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The feed routes in someone else's Tomcat, which knows its users by their Authorization header. */
class ServletTest {
    private static final String AUTHORIZATION = "Authorization";
    private static final Map<String, Permissions> USERS = Map.of(
            "Bearer reader",
            Permissions.toRead(Node.ORDERS),
            "Bearer publisher",
            Permissions.toAppend(Node.ORDERS),
            "Bearer customer",
            Permissions.toDevices("acme/"),
            "Bearer guest",
            Permissions.NONE,
            "Bearer " + Node.ADMIN,
            Permissions.ADMIN);

    private final Node node = new Node();
    private TomcatHost host;

    @AfterEach
    void stop() {
        host.close();
        node.close();
    }

    /** Takes the node's port over, with the mount point as the context path. */
    private WeirServlet serve(UnaryOperator<FeedRoutes.Builder> settings) {
        node.stopServing();
        var servlet = WeirServlet.of(
                        settings.apply(FeedRoutes.builder(node.weir)).routes())
                .withAuthenticated(request -> USERS.containsKey("" + request.getHeader(AUTHORIZATION)))
                .withPermissions(request -> USERS.get(request.getHeader(AUTHORIZATION)));
        host = new TomcatHost(node.port, "/iot", "/", TomcatHost.NO_FILTER, servlet);
        return servlet;
    }

    private HttpResponse<String> publishAs(String user) {
        String event = "{\"specversion\":\"1.0\",\"id\":\"1\",\"source\":\"shop\",\"type\":\"order\"}";
        return node.send(
                "POST", "/feeds/orders", event, AUTHORIZATION, user, "Content-Type", "application/cloudevents+json");
    }

    private int busyThreads() {
        return ((ThreadPoolExecutor) host.protocol().getExecutor()).getActiveCount();
    }

    @Test
    void aCustomerOfTheHostsIsConfinedAsATokenIs() {
        serve(routes -> routes);
        for (String device : List.of("acme/1", "acme2/1")) {
            node.store(Message.timed(DeviceId.of(device), "1", 1, Payload.json("1")));
        }

        for (String path : List.of("/feeds/readings", "/devices/-/readings?id=acme/1")) {
            assertThat(Node.json(node.get(path, AUTHORIZATION, "Bearer customer"))
                            .findValuesAsText("subject"))
                    .containsExactly("acme/1");
        }
        assertProblem(node.get("/devices/-/readings?id=acme2/1", AUTHORIZATION, "Bearer customer"), 403, "history");
    }

    @Test
    void theHostsUsersMayDoWhatItSaysAndNoMore() {
        serve(routes -> routes);

        assertProblem(publishAs("Bearer reader"), 403, "may not append to orders");
        assertThat(publishAs("Bearer publisher").statusCode()).isEqualTo(200);
        assertThat(originIds(node.get("/feeds/orders", AUTHORIZATION, "Bearer reader")))
                .containsExactly("1");
        assertThat(Node.json(node.get("/feeds", AUTHORIZATION, "Bearer reader")).findValuesAsText("name"))
                .containsExactly("orders");
        assertProblem(node.get("/feeds/customers", AUTHORIZATION, "Bearer reader"), 403, "may not read customers");
        assertProblem(node.get("/feeds/orders", AUTHORIZATION, "Bearer publisher"), 403, "may not read orders");
        assertProblem(node.get("/tokens", AUTHORIZATION, "Bearer reader"), 403, "takes an admin");
        assertThat(node.get("/tokens").statusCode()).isEqualTo(200);
    }

    @Test
    void anyoneElseNeedsAWeirToken() {
        serve(routes -> routes);
        String token = "Bearer " + node.token("app", Node.ORDERS);

        assertProblem(node.get("/feeds/orders", AUTHORIZATION, ""), 401, "a token is needed");
        assertProblem(node.get("/feeds/orders", AUTHORIZATION, "Bearer guest"), 403, "may not read");
        assertThat(node.get("/feeds/orders", AUTHORIZATION, token).statusCode()).isEqualTo(200);
        assertThat(node.get("/feeds/orders", AUTHORIZATION, "Bearer guest", "Weir-Authorization", token)
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void fiveHundredLongPollsAndStreamsHoldNoneOfFourThreads() throws Exception {
        WeirServlet servlet = serve(routes -> routes);
        var clients = new ArrayList<Wire>();
        for (int i = 0; i < 500; i++) {
            String accept = i % 2 == 0 ? "application/json" : "text/event-stream";
            clients.add(new Wire(node)
                    .request("GET /feeds/orders?timeout=100000 HTTP/1.1", "Accept: " + accept, "Connection: close"));
        }
        node.awaitWaiting(500);
        Node.until(() -> busyThreads() == 0);

        node.order(1, 1);
        node.awaitWaiting(250);
        Node.until(() -> host.protocol().getWaitingProcessorCount() == 250);
        for (Wire client : clients) {
            client.readUntil("\"originid\":\"1\"");
        }
        servlet.close();

        for (int i = 0; i < 500; i++) {
            try (Wire client = clients.get(i)) {
                assertThat(client.readToEnd().contains("the server is stopping"))
                        .isEqualTo(i % 2 == 1);
            }
        }
    }

    @Test
    void streamsWhoseClientsHangUpEndAtAHeartbeat() throws Exception {
        serve(routes -> routes.heartbeat(Duration.ofMillis(20)));
        for (int i = 0; i < 50; i++) {
            try (Wire client = new Wire(node).request("GET /feeds/orders HTTP/1.1", "Accept: text/event-stream")) {
                client.readUntil("retry");
                client.socket.setSoLinger(i % 2 == 0, 0);
            }
        }

        Node.until(() -> node.weir.feeds().waiting() + host.protocol().getWaitingProcessorCount() == 0);
    }

    @Test
    void clientsThatStopReadingLoseTheirPlaceAndHoldNoThread() throws Exception {
        serve(routes -> routes.transferTimeout(Duration.ofMillis(100)).maxWaiting(1));
        for (int n = 1; n <= 150; n += 50) {
            node.order(n, n + 49, "\"" + "x".repeat(100_000) + "\"");
        }
        try (Wire stalled = new Wire(node).request("GET /feeds/orders HTTP/1.1", "Accept: text/event-stream")) {
            stalled.readUntil("retry");

            Node.until(() -> node.get("/feeds/customers?timeout=1").statusCode() == 200);
            Node.until(() -> busyThreads() == 0);

            assertThat(stalled.readToEnd()).doesNotContain("\"originid\":\"150\"");
        }
    }
}
