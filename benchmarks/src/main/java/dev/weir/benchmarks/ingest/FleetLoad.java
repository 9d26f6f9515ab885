package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.client.simulator.Counts;
import dev.weir.client.simulator.Fleet;
import dev.weir.client.simulator.FleetBuilder;
import java.time.Duration;

/**
 * A fleet at work on a server. Each time it is asked what is {@linkplain #done done}, it is allowed to send what would
 * top the backlog up to a fixed level. So the settler never waits, and nothing piles up.
 */
final class FleetLoad implements Progress, AutoCloseable {
    /** About a second of the settler's work. */
    static final int USUAL_BACKLOG = 100_000;

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    final Fleet fleet;

    private final WeirServer server;
    private final int backlog;
    private final WeirServer.Status before;
    private final long positionBefore;

    FleetLoad(WeirServer server, FleetBuilder fleet) throws Exception {
        this(server, fleet, USUAL_BACKLOG);
    }

    FleetLoad(WeirServer server, FleetBuilder fleet, int backlog) throws Exception {
        this.server = server;
        this.backlog = backlog;
        this.before = server.status();
        this.positionBefore = server.lastPosition();
        this.fleet = fleet.start();
    }

    /** Returns how many of this fleet's readings are stored. */
    @Override
    public long done() throws Exception {
        return topUp().stored() - before.stored();
    }

    /** As {@link #done}, but counts the duplicates too. */
    long settled() throws Exception {
        WeirServer.Status now = topUp();
        return now.stored() + now.duplicates() - before.stored() - before.duplicates();
    }

    /** Lets the fleet deliver what it holds, and the server store it. */
    void finish() throws Exception {
        fleet.stopProducing();
        fleet.allow(Long.MAX_VALUE);
        Report.require(fleet.awaitDrained(PATIENCE), "the fleet did not drain: " + fleet.counts());
        server.awaitSettled();
        Counts counts = fleet.counts();
        if (counts.busy() + counts.paused() + counts.totalErrors() > 0) {
            Report.line(
                    "    %,d answers were BUSY, %,d asked for a pause, and %,d connections failed %s",
                    counts.busy(),
                    counts.paused(),
                    counts.totalErrors(),
                    counts.lastError().orElse(""));
        }
    }

    void finishAndAudit() throws Exception {
        finish();
        Checksum.of(fleet.producedByDevice()).requireStored(server.site, positionBefore, "message_id");
    }

    /** Fails if far fewer duplicates arrived than the workload has, which would make the server's job easier. */
    void requireResends() throws Exception {
        WeirServer.Status now = server.status();
        long stored = now.stored() - before.stored();
        long duplicates = now.duplicates() - before.duplicates();
        Report.require(
                2 * duplicates * Workload.RESENT_ONE_IN >= stored, "only " + duplicates + " resends in " + stored);
    }

    private WeirServer.Status topUp() throws Exception {
        WeirServer.Status now = server.status();
        fleet.allow(backlog - now.backlog());
        return now;
    }

    @Override
    public void close() {
        fleet.close();
    }
}
