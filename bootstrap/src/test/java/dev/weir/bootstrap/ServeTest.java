package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.bootstrap.server.Server;
import dev.weir.client.simulator.AdminApi;
import dev.weir.client.simulator.AuditReport;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import dev.weir.testkit.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ServeTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aReadingSentTwiceIsInTheFeedOnceAlsoAfterARestart(StoreKind store) throws Exception {
        Path data = folder.resolve("odd ?name#");
        Object[] flags = store.flags();
        String token;
        try (Server server = Servers.start(data, flags)) {
            token = server.adminToken();
            assertThat(Api.of(server).admin("PUT", "/devices/meter-17", "{}").statusCode())
                    .isEqualTo(201);
            assertThat(Api.of(server).postReading("meter-17", "42", "{\"kwh\":1204.5}"))
                    .isEqualTo(202);
        }
        try (Server server = Servers.start(data, flags)) {
            var api = new Api(server.url(), token);
            assertThat(api.postReading("meter-17", "42", "{\"kwh\":1204.5}")).isEqualTo(202);

            await().atMost(PATIENCE).until(() -> api.count("duplicates") == 1);
            JsonNode feed = api.get("/feeds/readings");
            assertThat(feed).hasSize(1);
            assertThat(feed.at("/0/data/kwh").asDouble()).isEqualTo(1204.5);
            assertThat(api.send("GET", "/feeds/readings", "").statusCode()).isEqualTo(401);
        }
        assertThat(Files.getPosixFilePermissions(data.resolve("admin-token")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @EnumSource
    void settleOnceDrainsWhatARunningReceiverStaged(StoreKind store) throws Exception {
        Object[] where = store.flags();
        Object[] flags = Stream.concat(Arrays.stream(where), Stream.of("--roles", "receive, feeds"))
                .toArray();
        try (Server server = Servers.start(folder, flags)) {
            Api api = Api.of(server);
            api.admin("PUT", "/devices/known", "{}");
            api.postReading("known", "1", "1");
            api.postReading("known", "1", "1");
            api.postReading("known", "2", "2");
            api.postReading("stranger", "1", "1");
            assertThat(api.count("backlog")).isEqualTo(4);

            Outcome settled =
                    Outcome.of(Stream.concat(Stream.of("settle", "--once", "--data", folder), Stream.of(where))
                            .toArray());

            assertThat(settled.out()).startsWith("settled 4: stored 2, duplicates 1, quarantined 1");
            assertThat(settled.status()).isZero();
            assertThat(api.count("backlog")).isZero();
            assertThat(api.get("/feeds/readings")).hasSize(2);
        }
    }

    @Test
    void theLimitsAndThePolicyReachTheCore() throws Exception {
        try (Server server = Servers.start(
                folder,
                "--roles",
                "receive",
                "--unknown-devices",
                "refuse",
                "--max-backlog",
                "1",
                "--max-payload-bytes",
                "1,000")) {
            Api api = Api.of(server);
            api.admin("PUT", "/devices/known", "{}");

            assertThat(api.postReading("stranger", "1", "1")).isEqualTo(403);
            assertThat(api.postReading("known", "1", "1".repeat(1001))).isEqualTo(413);
            assertThat(api.postReading("known", "1", "1".repeat(1000))).isEqualTo(202);
            assertThat(api.postReading("known", "2", "2")).isIn(429, 503);
        }
    }

    @Test
    void sigtermUnderLoadAnswersAllThatWasCommittedAndExitsWithZero() throws Exception {
        try (JavaProcess first = WeirProcess.serve(folder, "--unknown-devices", "register");
                Fleet fleet = Fleet.builder(WeirProcess.nativePort(first))
                        .devices(50)
                        .unlimitedRate()
                        .start()) {
            await().atMost(PATIENCE).until(() -> fleet.counts().acknowledged() > 5000);

            assertThat(first.terminate()).isZero();

            assertThat(first.output()).endsWith("Weir has stopped.\n").doesNotContain("WARN", "ERROR");
            await().atMost(PATIENCE).until(() -> fleet.counts().connected() == 0);
            try (Server second = Servers.start(folder, "--unknown-devices", "register")) {
                AuditReport audit = FeedAudit.fromStart(new AdminApi(second.url(), second.adminToken()))
                        .check(fleet, PATIENCE);
                assertThat(audit.isClean()).as(audit.toString()).isTrue();
                assertThat(audit.found()).isEqualTo(audit.acknowledged());
            }
        }
    }
}
