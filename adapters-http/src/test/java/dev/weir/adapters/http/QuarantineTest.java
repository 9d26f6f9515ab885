package dev.weir.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Sender;
import dev.weir.testkit.ManualClock;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QuarantineTest {
    private final Node node =
            new Node(core -> core.unknownDevices(UnknownDevicePolicy.QUARANTINE).time(new ManualClock()), api -> api);

    @AfterEach
    void stop() {
        node.close();
    }

    private void quarantine(String device, String... keys) {
        Stream.of(keys).forEach(key -> node.reading(device, key).hasStatus(202));
        node.weir.settle();
    }

    @Test
    void theListTellsWhatWaitsAndWhy() {
        quarantine("a", "1", "2");
        quarantine("b", "1");
        quarantine("c", "1");

        List<JsonNode> pages = node.pages("/quarantine?limit=2");

        assertThat(pages)
                .extracting(page -> page.findValuesAsText("device"))
                .containsExactly(List.of("a", "b"), List.of("c"));
        assertThat(pages.get(0).get(0))
                .hasToString("{\"device\":\"a\",\"reason\":\"unknown_device\","
                        + "\"detail\":\"the device is not registered\",\"messages\":2,\"lastNumber\":2,"
                        + "\"firstReceivedAt\":\"2026-03-01T10:00:00Z\",\"lastReceivedAt\":\"2026-03-01T10:00:00Z\"}");
    }

    @Test
    void aDevicesMessagesArePagedOldestFirst() {
        quarantine("urn:a/b", "1", "2", "3");

        assertThat(node.pages("/quarantine/urn:a%2Fb?limit=2"))
                .extracting(page -> page.findValuesAsText("messageId"))
                .containsExactly(List.of("1", "2"), List.of("3"), List.of());
    }

    @Test
    void validJsonIsShownAsSentAndAllElseAsBase64() {
        for (String payload : List.of("{\"kwh\": 1.10}", "{\"kwh\":NaN}", "1 2")) {
            node.send("POST /devices/a/readings", payload, "Weir-Time", "5", "Content-Type", "application/json");
        }
        node.weir.settle();

        Answer page = node.admin("GET /quarantine/a");

        assertThat(page.body()).contains("\"data\":{\"kwh\": 1.10}");
        assertThat(page.json().findValuesAsText("data_base64")).containsExactly("eyJrd2giOk5hTn0=", "MSAy");
        assertThat(page.json().findValuesAsText("deviceTimeMs")).containsExactly("5", "5", "5");
    }

    @Test
    void aReleaseStoresEachMessageOnce() {
        quarantine("a", "1", "2", "1");

        Answer released = node.admin("POST /quarantine/a/release").hasStatus(200);

        assertThat(released.json()).hasToString("{\"stored\":2,\"duplicates\":1}");
        assertThat(node.stored()).extracting(Message::messageId).containsExactly("1", "2");
    }

    @Test
    void aDropRemovesOnlyThatDevicesMessages() {
        quarantine("a", "1", "2");
        quarantine("b", "1");

        assertThat(node.admin("DELETE /quarantine/a").json()).hasToString("{\"dropped\":2}");
        assertThat(node.admin("GET /quarantine").json().findValuesAsText("device"))
                .containsExactly("b");
    }

    @Test
    void damagedBytesCannotBeReleased() {
        node.admin("POST /quarantine/weir:damaged/release").isProblem(400, "cannot be released");
    }

    @Test
    void aFormOnAnotherSiteCannotRelease() {
        quarantine("a", "1");

        node.send("POST /quarantine/a/release", "", Node.AS_ADMIN[0], Node.AS_ADMIN[1], "Sec-Fetch-Site", "cross-site")
                .isProblem(403, "other sites");

        assertThat(node.stored()).isEmpty();
    }

    @Test
    void aRowsReasonAndLastNumberSelectOnlyWhatItShows() {
        DeviceId device = DeviceId.of("row");
        Message broken = Message.keyed(device, "0", Payload.json("1")).withDefect("it has no checksum");
        node.weir.reception().receive(Sender.of(device, ""), List.of(broken)).join();
        Stream.of("1", "2").forEach(key -> node.reading("row", key).hasStatus(202));
        node.weir.settle();
        var shown = new HashMap<String, String>();
        node.admin("GET /quarantine")
                .json()
                .forEach(row -> shown.put(
                        row.get("reason").asText(), row.get("lastNumber").asText()));
        node.reading("row", "3").hasStatus(202);
        node.weir.settle();

        node.admin("DELETE /quarantine/row?reason=").isProblem(400, "reason is empty");
        node.admin("DELETE /quarantine/row?upTo=").isProblem(400, "upTo is empty");
        node.admin("DELETE /quarantine/row?reason=broken").isProblem(400, "undecodable");
        assertThat(node.admin("POST /quarantine/row/release?reason=unknown_device&upTo=" + shown.get("unknown_device"))
                        .json()
                        .get("stored")
                        .asInt())
                .isEqualTo(2);
        assertThat(node.admin("DELETE /quarantine/row?reason=undecodable")
                        .json()
                        .get("dropped")
                        .asInt())
                .isEqualTo(1);

        assertThat(node.admin("GET /quarantine/row").json().findValuesAsText("messageId"))
                .containsExactly("3");
    }

    @Test
    void aMessageShowsItsDeviceTimeInFull() {
        node.send("POST /devices/exact/readings", "1", "Weir-Time", "2026-03-01T10:00:00.000000350Z");
        node.weir.settle();

        assertThat(node.admin("GET /quarantine/exact")
                        .json()
                        .at("/0/deviceTime")
                        .asText())
                .isEqualTo("2026-03-01T10:00:00.000000350Z");
    }

    @Test
    void allUnknownDevicesAreRegisteredAndReleasedInOneCall() {
        quarantine("a", "1", "2");
        quarantine("release", "1");

        node.admin("POST /quarantine/release?register=yes").isProblem(400, "true or false");
        assertThat(node.admin("GET /quarantine/release").json()).hasSize(1);
        assertThat(node.admin("POST /quarantine/release?register=true").json())
                .hasToString("{\"devices\":2,\"registered\":2,\"stored\":3,\"duplicates\":0,\"kept\":0}");

        assertThat(node.admin("GET /devices").json().findValuesAsText("via")).containsExactly("http", "http");
    }
}
