package dev.weir.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.application.Role;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.testkit.fault.Gate;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitoringRoutesTest {
    @AutoClose
    private final Node node = new Node(core -> core.roles(Set.of(Role.RECEIVE, Role.SETTLE)), api -> api);

    @Test
    void thePipelineNamesAHungStoreWhileEachThreadForStorageIsStuck() {
        List<Wire> stuck = IntStream.range(0, 6).mapToObj(i -> node.connect()).toList();
        try (var gate = new Gate()) {
            node.storage.always("deduplication.store", gate);
            node.storage.always("registry.list", gate);
            stuck.forEach(wire -> wire.request("GET /devices", new byte[0], Node.AS_ADMIN));
            node.reading("meter", "1").hasStatus(202);

            JsonNode pipeline =
                    await().until(() -> node.admin("GET /pipeline").json(), json -> json.hasNonNull("bottleneck"));

            assertThat(pipeline.get("bottleneck").asText()).isEqualTo("store");
            assertThat(pipeline.get("summary").asText())
                    .startsWith("Storing is the slow step")
                    .contains("1 message waits safely");
        } finally {
            stuck.forEach(Wire::close);
        }
    }

    @Test
    void theStatusNamesAHungStoreToo() {
        try (var gate = new Gate()) {
            node.storage.always("deduplication.store", gate);
            node.reading("meter", "1").hasStatus(202);

            JsonNode status =
                    await().until(() -> node.admin("GET /status").json(), json -> json.hasNonNull("bottleneck"));

            assertThat(status.get("summary").asText()).startsWith("Storing is the slow step");
        }
    }

    @Test
    void activityRanksDevicesAndShowsWithEachOne() {
        List.of("1", "2", "2").forEach(key -> node.reading("loud", key).hasStatus(202));
        node.reading("quiet", "1").hasStatus(202);
        node.stored();

        JsonNode rankings = node.admin("GET /activity?limit=1").json();

        assertThat(rankings.at("/noisiest/matching").asInt()).isEqualTo(2);
        assertThat(rankings.at("/noisiest/devices").findValuesAsText("device")).containsExactly("loud");
        assertThat(rankings.at("/resending/devices/0/resends").asInt()).isOne();
        assertThat(node.admin("GET /devices/loud")
                        .json()
                        .at("/activity/messages")
                        .asInt())
                .isEqualTo(3);
        node.admin("GET /activity/nobody").isProblem(404, "no message from");
    }

    @Test
    void aSearchFindsPartsOfIdsAndNamesInAnyCaseAndGoesOnPastAStretchWithNone() {
        node.storage
                .registry()
                .registerAbsent(
                        IntStream.range(0, 25_000)
                                .mapToObj(i -> Device.plain(DeviceId.of("meter-" + i), 0))
                                .toList(),
                        0);
        node.admin("PUT /devices/y", "{\"name\": \"Café & Pump\"}").hasStatus(201);
        node.admin("PUT /devices/z%20&%20pump").hasStatus(201);

        assertThat(node.pages("/devices?q=%26+PUMP"))
                .extracting(page -> page.findValuesAsText("id"))
                .containsExactly(List.of(), List.of("y", "z & pump"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/metrics", "/bus"})
    void whatTheHostDoesNotSupplyIsNotFound(String path) {
        node.admin("GET " + path).isProblem(404, "this ");
    }

    @Test
    void theConsoleNeedsNoTokenAndMayLoadNothingFromElsewhere() {
        Answer page = node.send("GET /", "").hasStatus(200);

        assertThat(page.body()).contains("console/app.js");
        assertThat(page.headers().get("Content-Security-Policy"))
                .startsWith("default-src 'none';")
                .doesNotContain("unsafe", "*");
        assertThat(node.send("GET /console/app.js", "").hasStatus(200).headers())
                .containsEntry("Content-Type", "text/javascript; charset=utf-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"absent.js", "..%2FHttpApi.class", "..%2Fopenapi.yaml", ""})
    void onlyTheConsolesOwnFilesAreServed(String name) {
        node.send("GET /console/" + name, "").isProblem(404, "there is nothing at");
    }
}
