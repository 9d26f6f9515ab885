package dev.weir.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.client.simulator.FakeServer.Reply;
import dev.weir.client.simulator.FakeServer.Stored;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedAuditTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private FakeServer server;
    private FakeAdminApi api;
    private FeedAudit audit;
    private Fleet fleet;

    @BeforeEach
    void startServers() throws Exception {
        server = new FakeServer();
        api = new FakeAdminApi();
        api.feed.add(FakeAdminApi.entry(new Stored("sim-0", 0, 1, "{\"from\":\"an earlier run\"}")));
        audit = FeedAudit.begin(new AdminApi(api.base(), FakeAdminApi.TOKEN));
    }

    @AfterEach
    void stopServers() throws Exception {
        api.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFaithfulFeedIsCleanWhateverOtherDevicesSent(boolean hasClock) throws Exception {
        List<Stored> readings = run(hasClock ? server.fleet() : server.fleet().noClock());
        Stream.of("meter-1", "sim-3", "sim-01", "sim-", "sim--1")
                .forEach(id -> readings.add(new Stored(id, 1, 1, "7")));

        AuditReport report = check(readings);

        assertThat(report).isEqualTo(new AuditReport(60, 60, 0, 0, 0, 0, List.of()));
        assertThat(report.isClean()).isTrue();
    }

    @Test
    void anAbsentReadingIsLost() throws Exception {
        List<Stored> readings = run(server.fleet());
        readings.removeIf(reading -> reading.device().equals("sim-1") && reading.sequence() == 19);

        assertFinds(readings, new AuditReport(60, 59, 1, 0, 0, 0, List.of("reading 19 of sim-1 is lost")));
    }

    @Test
    void aSecondCopyIsThereTwice() throws Exception {
        List<Stored> readings = run(server.fleet());
        readings.add(readings.get(0));

        assertFinds(readings, new AuditReport(60, 60, 0, 1, 0, 0, List.of("reading 0 of sim-0 is there twice")));
    }

    @Test
    void aChangedPayloadOrTimeIsAltered() throws Exception {
        List<Stored> readings = run(server.fleet());
        readings.set(
                0,
                new Stored(
                        "sim-0",
                        0,
                        readings.get(0).timeMs(),
                        readings.get(0).payload().replace(":2", ":3")));
        readings.set(
                1,
                new Stored(
                        "sim-0",
                        1,
                        readings.get(1).timeMs() + 1,
                        readings.get(1).payload()));
        readings.set(2, new Stored("sim-0", 2, 0, readings.get(2).payload()));

        assertFinds(
                readings,
                new AuditReport(
                        60,
                        60,
                        0,
                        0,
                        3,
                        0,
                        List.of(
                                "reading 0 of sim-0 is altered",
                                "reading 1 of sim-0 is altered",
                                "reading 2 of sim-0 is altered")));
    }

    @Test
    void aSequenceBeyondTheLastWasNeverProduced() throws Exception {
        List<Stored> readings = run(server.fleet());
        readings.add(new Stored("sim-2", 20, 1, "{}"));

        assertFinds(readings, new AuditReport(60, 60, 0, 0, 0, 1, List.of("reading 20 of sim-2 was never produced")));
    }

    @Test
    void beforeTheFleetHasDrainedOnlyAcknowledgedReadingsCanBeLost() throws Exception {
        server.onData = (device, nth) -> nth == 1 ? Reply.busy(3_600_000) : nth < 4 ? Reply.ACCEPT : Reply.SILENCE;
        try (Fleet running = server.fleet().devices(1).backlog(100).start()) {
            await().until(() -> running.counts().acknowledged() == 3);
            fleet = running;

            assertFinds(
                    server.stored().subList(0, 2),
                    new AuditReport(3, 2, 1, 0, 0, 0, List.of("reading 3 of sim-0 is lost")));
        }
    }

    @Test
    void theFeedIsReadOnlyOnceTheBacklogIsGone() throws Exception {
        Deque<Stored> staged = new ArrayDeque<>(run(server.fleet()));
        api.backlog = () -> {
            for (int i = 0; i < 20; i++) {
                api.feed.add(FakeAdminApi.entry(staged.remove()));
            }
            return staged.size();
        };

        assertThat(audit.check(fleet, PATIENCE).found()).isEqualTo(60);
    }

    @Test
    void aBacklogThatStaysIsAnError() throws Exception {
        run(server.fleet());
        api.backlog = () -> 12;

        assertThatThrownBy(() -> audit.check(fleet, Duration.ZERO))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("backlog is 12");
    }

    @Test
    void aWrongTokenIsAnErrorWithTheServersReason() {
        assertThatThrownBy(() -> FeedAudit.begin(new AdminApi(api.base(), "guess")))
                .hasMessageContainingAll("401", "the token is wrong");
    }

    /** Returns the readings of three devices, by device and sequence. */
    private List<Stored> run(FleetBuilder builder) throws InterruptedException {
        try (Fleet running = builder.devices(3).readingsPerDevice(20).start()) {
            assertThat(running.awaitDrained(PATIENCE)).isTrue();
            fleet = running;
        }
        List<Stored> readings = server.stored();
        readings.sort(Comparator.comparing(Stored::device));
        return readings;
    }

    private AuditReport check(List<Stored> readings) throws Exception {
        api.feed.addAll(readings.stream().map(FakeAdminApi::entry).toList());
        return audit.check(fleet, PATIENCE);
    }

    private void assertFinds(List<Stored> readings, AuditReport expected) throws Exception {
        AuditReport report = check(readings);
        assertThat(report).isEqualTo(expected);
        assertThat(report.isClean()).isFalse();
    }
}
