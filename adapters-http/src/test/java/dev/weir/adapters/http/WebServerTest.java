package dev.weir.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.testkit.fault.Gate;
import io.undertow.server.HttpServerExchange;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class WebServerTest {
    private static final String POST = "POST /devices/a/readings";
    private static final byte[] NOTHING = {};
    private static final Duration BRIEF = Duration.ofMillis(100);

    private final BlockingQueue<HttpServerExchange> held = new LinkedBlockingQueue<>();

    /** Holds each request for {@code /wait}, as a long poll would, and answers others with its thread's name. */
    private WebServer.Builder server() {
        return WebServer.builder(exchange -> {
                    if (exchange.getRequestPath().equals("/wait")) {
                        exchange.dispatch(exchange.getIoThread(), () -> held.add(exchange));
                    } else {
                        exchange.getResponseSender().send(Thread.currentThread().getName());
                    }
                })
                .port(0);
    }

    private static boolean listens(InetSocketAddress address) {
        try {
            new Wire(address).close();
            return true;
        } catch (UncheckedIOException e) {
            assertThat(e).hasCauseInstanceOf(ConnectException.class);
            return false;
        }
    }

    private static List<Thread> serverThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("weir-http "))
                .toList();
    }

    @Test
    void aTakenPortGivesOneClearLineAndNoThreadOutlivesTheServer() {
        try (WebServer first = server().start();
                var wire = new Wire(first.address())) {
            int port = first.address().getPort();
            assertThat(wire.request("GET /", NOTHING).answer().body()).startsWith("weir-http ");

            assertThatThrownBy(() -> server().port(port).start())
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageStartingWith("cannot listen for HTTP on 127.0.0.1:" + port + ": ")
                    .hasCauseInstanceOf(BindException.class);
        }
        await().until(() -> serverThreads().isEmpty());
    }

    @Test
    void silentAndSlowConnectionsAreClosedWhileALongPollStays() throws InterruptedException {
        try (WebServer server = server().idleTimeout(Duration.ofMillis(500))
                        .headTimeout(BRIEF)
                        .start();
                Wire poll = new Wire(server.address()).request("GET /wait", NOTHING)) {
            HttpServerExchange waiting = held.take();
            try (var silent = new Wire(server.address());
                    Wire slow = new Wire(server.address()).write("GET / HTTP/1.1\r\nHo")) {
                assertThat(slow.rest()).isEmpty();
                assertThat(silent.rest()).isEmpty();
            }

            waiting.getResponseSender().send("news");
            assertThat(poll.answer().body()).isEqualTo("news");
        }
    }

    @Test
    void aHeadOverTheLimitIsRefused() {
        try (WebServer server = server().start();
                var wire = new Wire(server.address())) {
            wire.request("GET /", NOTHING, "Filler", "x".repeat(15 * 1024))
                    .answer()
                    .hasStatus(200);
            wire.request("GET /", NOTHING, "Filler", "x".repeat(16 * 1024))
                    .answer()
                    .hasStatus(400);
        }
    }

    @Test
    void aConnectionOverTheLimitIsServedOnlyOnceAnotherCloses() {
        try (WebServer server = server().maxConnections(1)
                        .idleTimeout(Duration.ofMillis(500))
                        .start();
                Wire first = new Wire(server.address()).request("GET /", NOTHING);
                Wire second = new Wire(server.address()).request("GET /", NOTHING)) {
            first.answer().hasStatus(200);
            for (int i = 0; i < 50; i++) {
                first.request("GET /", NOTHING).answer().hasStatus(200);
            }
            assertThat(second.hasAnswer()).isFalse();

            first.endOutput();
            second.answer().hasStatus(200);
        }
    }

    @Test
    void aStopAnswersTheCommitUnderWayAndRefusesNewWrites() {
        try (var node = new Node();
                Gate commit = node.storage.once("staging.append", new Gate());
                Wire late = node.connect();
                Wire early = node.connect().request(POST, NOTHING, "Weir-Time", "1")) {
            late.request("GET /health", NOTHING).answer().hasStatus(200);
            commit.awaitCall();

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(node.server::close);
            await().until(() -> !listens(node.server.address()));
            late.request(POST, NOTHING, "Weir-Time", "2").answer().isProblem(503, "the server is stopping");
            assertThat(stopped).isNotDone();
            commit.open();
            stopped.join();

            early.answer().hasStatus(202);
            assertThat(node.stored()).hasSize(1);
        }
    }

    @Test
    void aStopDoesNotWaitForReaders() throws InterruptedException {
        try (WebServer server = server().stopTimeout(Duration.ofDays(1)).start();
                Wire poll = new Wire(server.address()).request("GET /wait", NOTHING)) {
            held.take();

            server.close();

            assertThat(poll.rest()).isEmpty();
        }
    }

    @Test
    void aStopGivesUpOnAStuckWriteAndDoesNotAcknowledgeIt() {
        try (var node = new Node(core -> core, api -> api, server -> server.stopTimeout(BRIEF));
                Gate commit = node.storage.once("staging.append", new Gate());
                Wire wire = node.connect().request(POST, NOTHING, "Weir-Time", "1")) {
            commit.awaitCall();

            node.server.close();

            assertThat(wire.rest()).doesNotContain("HTTP/1.1 2");
        }
    }
}
