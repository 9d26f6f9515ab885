package dev.weir.benchmarks.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.benchmarks.Node;
import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import dev.weir.client.simulator.FleetBuilder;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAccumulator;

/** The stock server on a store of its own, to which fleets come one after another. */
final class WeirServer implements AutoCloseable {
    // More device time than one fleet covers.
    private static final Duration ERA = Duration.ofDays(14);

    final Site site;
    final Node node;

    private final Options options;
    private final Rounds rounds;
    private final Profiler profiler;
    private int eras;

    /** Takes over the site, and closes it in the end. */
    WeirServer(Site site, Options options) {
        this.site = site;
        this.options = options;
        this.rounds = new Rounds(options);
        this.profiler = new Profiler(options.jfr);
        this.node = new Node(site, profiler.jvmOptions());
    }

    void warmUp() throws Exception {
        Report.line("    warming up for %d s", options.warmUpSeconds);
        try (var load = new FleetLoad(this, fleet())) {
            rounds.run(load, options.warmUpSeconds);
            load.finish();
        }
    }

    /** Returns a device time that is later than any used so far. */
    Instant nextEra() {
        return Workload.START.plus(ERA.multipliedBy(++eras));
    }

    /** Returns the usual workload at an unlimited rate, with readings that the server has not seen. */
    FleetBuilder fleet() {
        return node.fleet()
                .devices(Workload.DEVICES)
                .idPrefix(Workload.ID_PREFIX)
                .connections(Workload.CONNECTIONS)
                .readingsPerTurn(Workload.READINGS_PER_TURN)
                .payloadBytes(Workload.PAYLOAD_BYTES)
                .resentShare(1.0 / Workload.RESENT_ONE_IN)
                .steppingClock(nextEra(), Workload.STEP)
                .seed(eras)
                .unlimitedRate();
    }

    Figure sustain(String label, FleetBuilder fleet) throws Exception {
        try (var load = new FleetLoad(this, fleet)) {
            return sustain(label, load);
        }
    }

    /** Measures how many readings are stored a second while the backlog is held level, then audits them. */
    Figure sustain(String label, FleetLoad load) throws Exception {
        rounds.run(load, options.leadInSeconds);
        Figure rate = profiled(label, () -> {
            long backlog = status().backlog();
            long unranked = notYetInLatest();
            Figure stored = rounds.rate(label, load);
            Report.line(
                    "    backlog %,d at the start and %,d at the end; the latest feed %,d and %,d positions behind",
                    backlog, status().backlog(), unranked, notYetInLatest());
            return stored;
        });
        load.finishAndAudit();
        load.requireResends();
        return rate;
    }

    /** Measures it in rounds of its own, since asking the store takes from the rate. */
    Figure latestDelay(String label) throws Exception {
        try (var load = new FleetLoad(this, fleet())) {
            rounds.run(load, options.leadInSeconds);
            Figure delay = rounds.repeat(label, " s", () -> {
                var most = new LongAccumulator(Math::max, 0);
                rounds.run(
                        () -> {
                            most.accumulate(latestDelayMs());
                            return load.done();
                        },
                        options.seconds);
                return most.get() / 1000.0;
            });
            load.finishAndAudit();
            return delay;
        }
    }

    private long latestDelayMs() throws SQLException {
        long storedAtMs = site.number("SELECT COALESCE((SELECT stored_at FROM readings"
                + " WHERE position > (SELECT position FROM latest_cursor) ORDER BY position LIMIT 1), 0)");
        return storedAtMs == 0 ? 0 : System.currentTimeMillis() - storedAtMs;
    }

    Figure profiled(String label, Callable<Figure> measurement) throws Exception {
        return profiler.record(node.handle(), label, measurement);
    }

    Status status() throws IOException, InterruptedException {
        JsonNode status = node.status();
        return new Status(
                status.required("backlog").asLong(),
                status.required("stored").asLong(),
                status.required("duplicates").asLong());
    }

    long lastPosition() throws SQLException {
        return site.number("SELECT last_position FROM feeds WHERE name = 'readings'");
    }

    /** Waits until the server has nothing left to do, so that none of its work falls into another measurement. */
    void awaitSettled() throws Exception {
        Rounds.await(() -> -status().backlog(), 0);
        Rounds.await(() -> -notYetInLatest(), 0);
    }

    private long notYetInLatest() throws SQLException {
        return site.number("SELECT last_position - position FROM feeds, latest_cursor WHERE name = 'readings'");
    }

    @Override
    public void close() throws IOException {
        try (site) {
            node.close();
        }
    }

    record Status(long backlog, long stored, long duplicates) {}
}
