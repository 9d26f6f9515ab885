package dev.weir.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.Scope;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.fault.Gate;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MonitorTokenTest {
    private static final Duration PAST_THE_CACHE = Duration.ofSeconds(4);

    private final ManualClock clock = new ManualClock();

    @AutoClose
    private final Node node = new Node(core -> core.time(clock), api -> api.metrics(() -> "weir_healthy 1\n"));

    private final String monitor = issue("prometheus", Scope.MONITOR);

    private String issue(String name, Scope scope) {
        return node.weir.tokens().issue(name, scope).secret();
    }

    private Answer send(String request, String secret) {
        return node.send(request, "", "Authorization", "Bearer " + secret);
    }

    @Test
    void itReadsTheStatusAndTheMetricsAndNoOtherRouteThatTakesTheAdminToken() {
        assertThat(send("GET /metrics", monitor).hasStatus(200).body()).isEqualTo("weir_healthy 1\n");
        assertThat(send("GET /status", monitor).hasStatus(200).json().has("summary"))
                .isTrue();

        for (String path :
                List.of("/devices", "/devices/a", "/quarantine", "/pipeline", "/activity", "/bus", "/openapi.yaml")) {
            send("GET " + path, monitor).isProblem(401, "not the admin token");
        }
        send("PUT /devices/a", monitor).isProblem(401, "not the admin token");
    }

    @Test
    void noOtherTokenReadsThem() {
        String customer = issue("acme", Scope.ofDevices("acme/"));

        for (String request : List.of("GET /status", "GET /metrics")) {
            send(request, customer).isProblem(403, "may not read the status");
            send(request, ConsumerToken.newSecret()).isProblem(401, "wrong");
        }
    }

    @Test
    void scrapesGoOnWhileStorageFailsOrHangs() {
        send("GET /metrics", monitor).hasStatus(200);
        clock.advance(PAST_THE_CACHE);

        node.storage.always("tokens", Fault.FAIL);
        send("GET /metrics", monitor).hasStatus(200);
        send("GET /metrics", ConsumerToken.newSecret()).isProblem(503, "cannot be checked");

        node.storage.heal();
        try (var gate = new Gate()) {
            node.storage.always("tokens", gate);
            send("GET /metrics", monitor).hasStatus(200);
        }
    }

    @Test
    void aTokenThatAnotherNodeRevokedIsRefusedAndNoOutageBringsItBack() {
        send("GET /metrics", monitor).hasStatus(200);
        node.storage.tokens().remove("prometheus");
        clock.advance(PAST_THE_CACHE);

        send("GET /metrics", monitor).isProblem(401, "revoked");
        node.storage.always("tokens", Fault.FAIL);
        send("GET /metrics", monitor).isProblem(503, "cannot be checked");
    }
}
