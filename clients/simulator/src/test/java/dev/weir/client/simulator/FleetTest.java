package dev.weir.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.client.simulator.FakeServer.Reply;
import dev.weir.client.simulator.FakeServer.Stored;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int AN_HOUR_MS = 3_600_000;

    private FakeServer server;

    static Counts drain(FleetBuilder builder) throws InterruptedException {
        try (Fleet fleet = builder.start()) {
            assertThat(fleet.awaitDrained(PATIENCE))
                    .as("drained: %s", fleet.counts())
                    .isTrue();
            return fleet.counts();
        }
    }

    @BeforeEach
    void startServer() throws IOException {
        server = new FakeServer();
    }

    @AfterEach
    void stopServer() throws Exception {
        server.close();
    }

    @Test
    void eachReadingIsSentOnceOnAGoodNetwork() throws Exception {
        Counts counts = drain(server.fleet().devices(10).readingsPerDevice(50).secret("hush"));

        assertThat(counts)
                .isEqualTo(new Counts(
                        500,
                        500,
                        500,
                        500,
                        0,
                        0,
                        Map.of(),
                        Optional.empty(),
                        new Counts.Faults(0, 0, 0),
                        counts.connected()));
        assertThat(server.stored()).hasSize(500);
        assertThat(server.hellos).hasValue(10);
        assertThat(server.secrets).containsExactly("hush");
    }

    @ParameterizedTest
    @ValueSource(ints = {64, 100, 200_000})
    void payloadsAreJsonOfTheExactSize(int size) throws Exception {
        drain(server.fleet().devices(1).readingsPerDevice(60).payloadBytes(size).recordsPerFrame(4));

        assertThat(server.frames).hasValue(15);
        assertThat(server.stored()).hasSize(60).allSatisfy(reading -> {
            assertThat(reading.payload().length()).isEqualTo(size);
            JsonNode json = new ObjectMapper().readTree(reading.payload());
            assertThat(json.get("volts").doubleValue()).isBetween(220.0, 240.0);
            assertThat(json.get("amps").doubleValue()).isBetween(1.0, 10.0);
            assertThat(json.get("celsius").doubleValue()).isBetween(15.0, 30.0);
        });
    }

    @Test
    void aSteppingClockSpacesReadingsEvenly() throws Exception {
        drain(server.fleet()
                .devices(1)
                .readingsPerDevice(3)
                .steppingClock(Instant.ofEpochMilli(5_000), Duration.ofSeconds(10)));

        assertThat(server.stored()).extracting(Stored::timeMs).containsExactly(5_000L, 15_000L, 25_000L);
    }

    @Test
    void scatteredClocksStartAllOverTheirSpan() throws Exception {
        drain(server.fleet()
                .devices(20)
                .readingsPerDevice(1)
                .steppingClock(Instant.ofEpochMilli(5_000), Duration.ofSeconds(10), Duration.ofHours(4)));

        assertThat(server.stored())
                .extracting(reading -> Math.floorDiv(reading.timeMs() - 5_000, AN_HOUR_MS))
                .containsOnly(0L, 1L, 2L, 3L);
    }

    @Test
    void aFleetThatIsAllowedNothingHoldsItsReadingsUntilItIsAllowedMore() throws Exception {
        try (Fleet fleet = server.fleet().devices(4).rate(1_000).start()) {
            fleet.allow(0);
            Counts held = fleet.counts();
            await().until(() -> fleet.counts().produced() > held.produced() + 100);
            assertThat(fleet.counts().sent()).isEqualTo(held.sent());

            fleet.stopProducing();
            fleet.allow(Long.MAX_VALUE);
            assertThat(fleet.awaitDrained(PATIENCE)).isTrue();
            int[] produced = fleet.producedByDevice();
            for (int device = 0; device < 4; device++) {
                String id = "sim-" + device;
                assertThat(server.stored())
                        .filteredOn(reading -> reading.device().equals(id))
                        .isNotEmpty()
                        .hasSize(produced[device]);
            }
        }
    }

    @Test
    void readingsThatFallDueTogetherShareATime() throws Exception {
        drain(server.fleet().devices(1).rate(300).readingsAtOnce(3).readingsPerDevice(6));

        long first = server.stored().get(0).timeMs();
        assertThat(server.stored())
                .extracting(reading -> reading.timeMs() - first)
                .containsExactly(0L, 0L, 0L, 10L, 10L, 10L);
    }

    @Test
    void onTheWallClockABacklogLiesBeforeTheStart() throws Exception {
        long before = System.currentTimeMillis();
        drain(server.fleet().devices(1).backlog(2).readingsPerDevice(3));
        long after = System.currentTimeMillis();

        List<Stored> stored = server.stored();
        assertThat(stored.get(0).timeMs()).isBetween(before - 2_000, after - 2_000);
        assertThat(stored.get(1).timeMs()).isEqualTo(stored.get(0).timeMs() + 1_000);
        assertThat(stored.get(2).timeMs()).isBetween(before, after);
    }

    @Test
    void withoutAClockTheSeedAloneDecidesTheReadings() throws Exception {
        FleetBuilder builder = server.fleet().devices(2).readingsPerDevice(10).noClock();
        drain(builder.seed(7));
        drain(builder.seed(7));
        assertThat(server.stored()).hasSize(20).allMatch(reading -> reading.timeMs() == 0);

        drain(builder.seed(8));
        assertThat(server.stored()).hasSize(40);
    }

    @Test
    void aSharedConnectionTakesItsDevicesInTurn() throws Exception {
        drain(server.fleet()
                .devices(3)
                .connections(1)
                .readingsPerTurn(2)
                .readingsPerDevice(4)
                .idPrefix(""));

        assertThat(server.stored().stream().map(Stored::device).collect(Collectors.joining()))
                .isEqualTo("001122001122");
        assertThat(server.hellos).hasValue(6);
    }

    @Test
    void atAFixedRateEachDeviceOfASharedConnectionReachesItsTotal() throws Exception {
        drain(server.fleet()
                .devices(7)
                .connections(3)
                .readingsPerTurn(4)
                .rate(2_000)
                .backlog(3)
                .readingsPerDevice(20));

        assertThat(server.stored().stream().collect(Collectors.groupingBy(Stored::device, Collectors.counting())))
                .hasSize(7)
                .allSatisfy((device, readings) -> assertThat(readings).isEqualTo(20));
    }

    @Test
    void resendsAreIdenticalAndCountedApart() throws Exception {
        Counts counts = drain(server.fleet()
                .devices(4)
                .connections(2)
                .readingsPerTurn(30)
                .readingsPerDevice(500)
                .resentShare(0.25));

        assertThat(server.stored()).hasSize(2_000);
        assertThat(counts.acknowledged()).isEqualTo(2_000);
        assertThat(counts.acknowledgements()).isEqualTo(server.copies.get()).isBetween(2_400L, 2_600L);
    }

    @Test
    void aBadNetworkLosesNothing() throws Exception {
        Counts counts = drain(server.fleet()
                .devices(12)
                .connections(5)
                .readingsPerTurn(25)
                .readingsPerDevice(100)
                .recordsPerFrame(3)
                .badNetwork(new BadNetwork(0.05, 0.05, 0.1)));

        assertThat(server.stored()).hasSize(1_200);
        assertThat(counts.acknowledged()).isEqualTo(1_200);
        assertThat(counts.faults().corruptFrames()).isPositive();
        assertThat(counts.faults().cutConnections()).isPositive();
        assertThat(counts.faults().lostAcknowledgements()).isPositive();
        assertThat(counts.errors()).containsOnlyKeys(ErrorKind.CORRUPT);
    }

    @Test
    void onlyTheRefusedFramesAreSentAgain() throws Exception {
        server.onHello = (device, nth) -> nth == 0 ? Reply.busy(1) : Reply.ACCEPT;
        server.onData = (device, nth) -> nth == 2 || nth == 5 ? Reply.busy(1) : Reply.ACCEPT;

        Counts counts = drain(server.fleet().devices(1).readingsPerDevice(30));

        assertThat(counts.busy()).isEqualTo(3);
        assertThat(counts.sent()).isEqualTo(32);
        assertThat(server.stored()).hasSize(30);
    }

    @Test
    void anObedientDeviceKeepsQuietAfterAPauseOrARefusal() throws Exception {
        server.onData = (device, nth) -> device.equals("sim-0") ? Reply.pause(AN_HOUR_MS) : Reply.busy(AN_HOUR_MS);

        try (Fleet fleet = server.fleet().devices(2).maxWindow(1).start()) {
            await().until(() -> fleet.counts().paused() > 0 && fleet.counts().busy() > 0);
            assertThat(fleet.counts().sent()).isEqualTo(2);
        }
    }

    @Test
    void aDisobedientDeviceSendsOn() throws Exception {
        server.onData = (device, nth) -> nth % 2 == 0 ? Reply.busy(AN_HOUR_MS) : Reply.pause(AN_HOUR_MS);

        Counts counts = drain(
                server.fleet().devices(1).maxWindow(1).readingsPerDevice(5).obeyHints(false));

        assertThat(counts.busy()).isEqualTo(5);
        assertThat(counts.paused()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"4, 4", "100, 16"})
    void theSmallerWindowLimitsUnansweredFrames(int cap, int expected) throws Exception {
        server.onData = (device, nth) -> Reply.SILENCE;

        try (Fleet fleet = server.fleet().devices(1).maxWindow(cap).start()) {
            await().until(() -> server.frames.get() >= expected);
            assertThat(fleet.counts().sent()).isEqualTo(expected);
            assertThat(fleet.counts().connected()).isEqualTo(1);
            fleet.stopProducing();
            assertThat(fleet.awaitDrained(Duration.ZERO)).isFalse();
        }
    }

    @Test
    void aStallCountsAgainstTheReadingsThatWaitedBehindIt() throws Exception {
        server.onData = (device, nth) -> nth == 0 ? Reply.SILENCE : Reply.ACCEPT;

        try (Fleet fleet = server.fleet()
                .devices(1)
                .maxWindow(1)
                .rate(1_000)
                .readingsPerDevice(50)
                .answerTimeout(Duration.ofMillis(300))
                .start()) {
            assertThat(fleet.awaitDrained(PATIENCE)).isTrue();

            assertThat(fleet.counts().errors()).containsKey(ErrorKind.TIME_OUT);
            assertThat(fleet.latency().count()).isEqualTo(50);
            assertThat(fleet.latency().percentile(0)).isGreaterThan(Duration.ofMillis(250));
            fleet.resetLatency();
            assertThat(fleet.latency().count()).isZero();
        }
    }

    @Test
    void theFleetRidesOutARestart() throws Exception {
        FakeServer first = server;
        try (Fleet fleet = first.fleet().devices(5).rate(2_000).start()) {
            await().until(() -> fleet.counts().acknowledged() > 20);
            first.close();
            await().until(() -> fleet.counts().errors().containsKey(ErrorKind.CONNECT));
            fleet.stopProducing();
            server = new FakeServer(first.address().getPort());

            assertThat(fleet.awaitDrained(PATIENCE)).isTrue();
            Set<Stored> all = new HashSet<>(first.stored());
            all.addAll(server.stored());
            assertThat(all).hasSize((int) fleet.counts().produced());
        }
    }

    @Test
    void aRefusedDeviceIsReportedAndDoesNotBlockItsConnection() throws Exception {
        server.onHello = (device, nth) -> device.equals("sim-0") ? Reply.NOT_ALLOWED : Reply.ACCEPT;

        try (Fleet fleet =
                server.fleet().devices(2).connections(1).readingsPerDevice(5).start()) {
            await().until(() -> fleet.counts().acknowledged() == 5);
            assertThat(fleet.counts().errors()).containsOnlyKeys(ErrorKind.NOT_ALLOWED);
            assertThat(fleet.counts().lastError()).contains("sim-0: the device is disabled");
        }
    }

    @Test
    void aWrongSettingIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> server.fleet().devices(0))
                .withMessageContaining("devices");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> server.fleet().rate(Double.NaN))
                .withMessageContaining("rate");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> server.fleet().secret("x".repeat(256)))
                .withMessageContaining("secret");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> server.fleet().backlog(2).readingsPerDevice(1).start())
                .withMessageContaining("backlog");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new BadNetwork(5, 0, 0))
                .withMessageContaining("corrupt frames");
    }
}
