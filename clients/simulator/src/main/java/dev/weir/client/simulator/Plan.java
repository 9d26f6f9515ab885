package dev.weir.client.simulator;

import dev.weir.client.device.Backoff;
import dev.weir.client.device.wire.Frames;
import java.net.InetSocketAddress;
import java.time.Duration;

/** A fleet's settings, as {@link FleetBuilder} describes them. A rate of {@link #UNLIMITED} is as fast as answers allow. */
record Plan(
        InetSocketAddress address,
        Roster roster,
        int connections,
        int readingsPerTurn,
        double rate,
        int readingsAtOnce,
        int backlog,
        int readingsPerDevice,
        int payloadBytes,
        int recordsPerFrame,
        DeviceClock clock,
        double resentShare,
        int maxWindow,
        boolean obeysHints,
        Duration answerTimeout,
        Backoff backoff,
        BadNetwork network,
        long seed) {
    static final double UNLIMITED = Double.POSITIVE_INFINITY;

    boolean isUnlimited() {
        return rate == UNLIMITED;
    }

    int maxFrameBytes() {
        return Frames.DATA_OVERHEAD_BYTES + recordsPerFrame * (Frames.RECORD_OVERHEAD_BYTES + payloadBytes);
    }

    /** Connection c serves devices c, c + connections, c + 2 × connections and so on. */
    int devicesOn(int connection) {
        return (roster.size() - connection + connections - 1) / connections;
    }
}
