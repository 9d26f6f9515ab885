package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.client.device.Backoff;
import dev.weir.client.simulator.AuditReport;
import dev.weir.client.simulator.Counts;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** Weir in a process of its own, with a fleet that keeps sending whatever is done to it. */
final class ServerUnderLoad implements AutoCloseable {

    /** How often each fault is repeated. */
    static final int ROUNDS = Integer.getInteger("weir.rounds", 3);

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Path data;
    private final Object[] flags;
    private final Api api;
    private final Fleet fleet;
    private final Random random = new Random(1);
    private JavaProcess process;

    ServerUnderLoad(Path data, Object... store) throws IOException {
        this.data = data;
        this.flags = Stream.concat(
                        Stream.of(store),
                        Stream.of(
                                "--unknown-devices",
                                "register",
                                "--http-port",
                                Ports.free(),
                                "--tcp-port",
                                Ports.free()))
                .toArray();
        this.process = WeirProcess.serve(data, flags);
        this.api = WeirProcess.api(process, data);
        this.fleet = Fleet.builder(WeirProcess.nativePort(process))
                .devices(50)
                .rate(1000)
                .payloadBytes(500)
                .recordsPerFrame(10)
                .resentShare(0.05)
                .backoff(new Backoff(Duration.ofMillis(50), Duration.ofMillis(300)))
                .start();
    }

    ProcessHandle handle() {
        return process.handle();
    }

    /** Returns at some point in full flow, once readings made since the call have been acknowledged and stored. */
    void awaitFlow() {
        long target = fleet.counts().produced() + 100 + random.nextInt(200);
        awaitThat("readings are stored", () -> api.count("stored") >= target);
    }

    void killAndRestart() throws IOException {
        process.close();
        process = WeirProcess.serve(data, flags);
    }

    /** Checks that Weir shows an outage while it lasts, and ends it with no help. */
    void rideOut(Step begin, Step end) throws Exception {
        awaitFlow();
        boolean first = warnings() == 0;
        long warningsBefore = warnings();
        long busyBefore = fleet.counts().busy();

        begin.run();
        awaitThat("/health fails", () -> health() == 503);
        awaitThat("devices are told to wait", () -> fleet.counts().busy() > busyBefore);
        end.run();
        awaitThat("/health returns", () -> health() == 200);
        awaitFlow();

        // An outage that follows another within a minute gets no entry of its own.
        assertThat(warnings() - warningsBefore).as(process.output()).isBetween(first ? 1L : 0L, 1L);
        assertThat(process.output()).contains("storage works again").doesNotContain(" ERROR ", "\tat ");
    }

    /** Lets the fleet deliver all that it has made, and compares that with the feed and the ledger. */
    void assertEachReadingIsStoredOnce(String fault) throws Exception {
        awaitFlow();
        fleet.stopProducing();
        assertThat(fleet.awaitDrained(PATIENCE)).as("%s", fleet.counts()).isTrue();
        Counts counts = fleet.counts();

        AuditReport audit = FeedAudit.from(api.url(), api.adminToken(), "").check(fleet, PATIENCE);
        assertThat(audit.isClean()).as(audit.toString()).isTrue();
        assertThat(audit.found()).isEqualTo(counts.produced());

        awaitThat("the last copies are settled", () -> api.count("backlog") == 0);
        assertThat(api.count("stored")).isEqualTo(counts.produced());
        // A copy whose answer was lost may or may not have been staged.
        assertThat(api.count("stored") + api.count("duplicates")).isBetween(counts.acknowledgements(), counts.sent());
        for (String place : List.of("quarantined", "erased", "dropped")) {
            assertThat(api.count(place)).as(place).isZero();
        }
        System.out.printf(
                "%s, %d rounds: %d readings made, %d sent, %d stored, %d duplicates set aside%n",
                fault, ROUNDS, counts.produced(), counts.sent(), api.count("stored"), api.count("duplicates"));
    }

    @Override
    public void close() throws IOException {
        fleet.close();
        process.close();
    }

    private int health() throws Exception {
        return api.send("GET", "/health", "").statusCode();
    }

    private long warnings() {
        return process.output().lines().filter(line -> line.contains(" WARN ")).count();
    }

    private void awaitThat(String what, Callable<Boolean> condition) {
        try {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptions()
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("not so in time: " + what + "\n" + fleet.counts() + "\n" + process.output(), e);
        }
    }

    /** Begins or ends an outage. */
    interface Step {
        void run() throws Exception;
    }
}
