package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.client.device.Backoff;
import dev.weir.client.simulator.AdminApi;
import dev.weir.client.simulator.AuditReport;
import dev.weir.client.simulator.BadNetwork;
import dev.weir.client.simulator.Counts;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.awaitility.core.ConditionTimeoutException;

/** A fleet that keeps sending whatever is done to its server, and the check of what became of its readings. */
final class Load implements AutoCloseable {

    /** How often each fault is repeated. */
    static final int ROUNDS = Integer.getInteger("weir.rounds", 3);

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Fleet fleet;
    private final Api api;
    private final Supplier<String> logs;
    private final Random random = new Random(1);

    Load(InetSocketAddress address, BadNetwork network, Api api, Supplier<String> logs) {
        this.api = api;
        this.logs = logs;
        this.fleet = Fleet.builder(address)
                .devices(50)
                .rate(1000)
                .payloadBytes(500)
                .recordsPerFrame(10)
                .resentShare(0.05)
                .badNetwork(network)
                .backoff(new Backoff(Duration.ofMillis(50), Duration.ofMillis(300)))
                .start();
    }

    Counts counts() {
        return fleet.counts();
    }

    /** Returns at some point in full flow, once readings made since the call have been acknowledged and stored. */
    void awaitFlow() {
        long target = fleet.counts().produced() + 100 + random.nextInt(200);
        awaitThat("readings are stored", () -> api.count("stored") >= target);
    }

    void awaitThat(String what, Callable<Boolean> condition) {
        try {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptions()
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("not so in time: " + what + "\n" + fleet.counts() + "\n" + logs.get(), e);
        }
    }

    /** Lets the fleet deliver all that it has made, and compares that with the feed and the ledger. */
    void assertEachReadingIsStoredOnce(String fault) throws Exception {
        awaitFlow();
        fleet.stopProducing();
        assertThat(fleet.awaitDrained(PATIENCE)).as("%s", fleet.counts()).isTrue();
        Counts counts = fleet.counts();

        AuditReport audit =
                FeedAudit.fromStart(new AdminApi(api.url(), api.adminToken())).check(fleet, PATIENCE);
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
    public void close() {
        fleet.close();
    }
}
