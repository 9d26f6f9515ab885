package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.bootstrap.server.Server;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's server on a store that Weir 0.1.0 wrote. */
class OldStoreTest {

    @TempDir
    Path folder;

    private OldStore old;
    private Server server;
    private Api api;

    private void open(StoreKind kind) throws Exception {
        old = new OldStore(kind);
        server = OldStore.serve(folder, old.install(folder));
        api = Api.of(server);
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void allIsThereUnderTheSameIdsAndEachSavedCursorGoesOn(StoreKind kind) throws Exception {
        open(kind);

        old.assertAsSaved(api);
        old.assertCursorsGoOn(api);
    }

    @Test
    void noCommandUpgradesAStoreWhileItsOldServerIsListening() throws Exception {
        new OldStore(StoreKind.SQLITE).install(folder);
        var shell = new Shell("--data", folder);
        try (var oldServer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(folder.resolve("server-url"), "http://127.0.0.1:" + oldServer.getLocalPort());

            assertThat(shell.run("export").err()).contains("an older server is using it");
            assertThat(shell.run("migrate", "--validate").err()).contains("lacks version 2");
        }
        assertThat(shell.out("export")).contains("boiler");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void aSavedLinkIntoHistorySkipsNothing(StoreKind kind) throws Exception {
        open(kind);

        assertThat(idsAfter("betweenTimes")).containsExactlyInAnyOrderElementsOf(oldIdsAfter("betweenTimes"));
        assertThat(idsAfter("withinOneTime"))
                .containsAll(oldIdsAfter("withinOneTime"))
                .isSubsetOf(oldIdsAfter("betweenTimes"));
    }

    private List<String> idsAfter(String link) throws Exception {
        return OldStore.ids(api.get(wholePage(link)));
    }

    private List<String> oldIdsAfter(String link) {
        return OldStore.ids(old.answer("afterHistoryLinks").required(wholePage(link)));
    }

    private String wholePage(String link) {
        return old.answer("historyLinks").required(link).asText().replaceFirst("limit=\\d+", "limit=100");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void theBacklogSettlesAndThePendingErasureTakesOnlyWhatItCovered(StoreKind kind) throws Exception {
        open(kind);

        OldStore.settle(server);

        old.assertSettled(api);
        old.assertCursorsGoOn(api);
        assertThat(api.get("/devices/erased/readings").findValuesAsText("n")).containsExactly("later");
        List<String> saved = OldStore.ids(old.answer("saved").required("/feeds/readings"));
        String last = saved.get(saved.size() - 1);
        assertThat(api.get("/feeds/readings?lastEventId=" + last).findValuesAsText("subject"))
                .containsExactly("boiler", "hall", "native", "erased");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void aResendOfEachStoredOrStagedReadingIsADuplicate(StoreKind kind) throws Exception {
        open(kind);
        OldStore.settle(server);

        old.assertResendsAreDuplicates(server);

        JsonNode appended = new ObjectMapper()
                .readTree(
                        api.admin("POST", "/feeds/orders", old.answer("orders").toString())
                                .body());
        assertThat(appended.required("appended").asInt()).isZero();
        assertThat(appended.required("duplicates").asInt()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void aReadingThatWasDatedTenYearsAheadDoesNotStayTheLatest(StoreKind kind) throws Exception {
        open(kind);
        JsonNode wrong = old.answer("saved").required("/devices/ahead/readings").get(0);
        String time = Instant.parse(wrong.required("receivedtime").asText())
                .plusSeconds(1)
                .toString();

        api.send(
                "POST",
                "/devices/ahead/readings",
                "{\"clock\":\"set\"}",
                "Weir-Time",
                time,
                "Content-Type",
                "application/json");
        OldStore.settle(server);

        assertThat(api.get("/feeds/latest?subject=ahead").findValuesAsText("clock"))
                .containsExactly("set");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void secretsTokensAndTheDisabledStateStillDecideWhoGetsIn(StoreKind kind) throws Exception {
        open(kind);
        String token = old.answer("token").asText();

        assertThat(status("POST", "/devices/boiler/readings", "boiler-secret")).isEqualTo(202);
        assertThat(status("POST", "/devices/boiler/readings", "native-secret")).isEqualTo(401);
        assertThat(api.postReading("boiler", "1", "{}")).isEqualTo(401);
        assertThat(api.postReading("retired", "1", "{}")).isEqualTo(403);
        assertThat(status("GET", "/feeds/orders", token)).isEqualTo(200);
        assertThat(status("GET", "/feeds/stock", token)).isEqualTo(403);
        assertThat(status("GET", "/feeds/readings", old.answer("revokedToken").asText()))
                .isEqualTo(401);
    }

    private int status(String method, String path, String secret) throws Exception {
        String body = method.equals("POST") ? "{}" : "";
        return api.send(method, path, body, "Authorization", "Bearer " + secret, "Idempotency-Key", "new")
                .statusCode();
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "MARIADB"})
    void aReleasedMessageIsRecognisedWhenItIsSentAgainWithItsMicroseconds(StoreKind kind) throws Exception {
        open(kind);
        OldStore.settle(server);
        api.admin("PUT", "/devices/stranger", "");
        api.admin("POST", "/quarantine/stranger/release", "");

        server.weir()
                .receive(Message.timed(
                        DeviceId.of("stranger"),
                        "",
                        DeviceTime.parseRfc3339("time", "2026-03-01T10:00:00.000250Z"),
                        Payload.of("application/octet-stream", new byte[] {0, -1})))
                .join();

        assertThat(server.weir().settle().duplicates()).isOne();
        assertThat(api.get("/devices/stranger/readings")).hasSize(3);
    }
}
