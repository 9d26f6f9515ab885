package dev.weir.adapters.zmq;

import dev.weir.domain.time.TimeSource;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;

/** Counts dropped peers. ZeroMQ reconnects ten times a second, so only one in each while is logged. */
final class DropLog {
    private static final Logger LOG = System.getLogger(ZmqBus.class.getName());
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final TimeSource time;
    private long count;
    private long countLogged;
    private long loggedAtNanos;

    DropLog(TimeSource time) {
        this.time = time;
    }

    void add(String peer, String cause) {
        long now = time.monotonicNanos();
        if (++count == 1 || now - loggedAtNanos >= QUIET_NANOS) {
            long unlogged = count - countLogged - 1;
            String others = unlogged == 0 ? "" : " (and " + unlogged + " more since the last such line)";
            LOG.log(Level.WARNING, "The bus dropped " + peer + ": " + cause + others);
            countLogged = count;
            loggedAtNanos = now;
        }
    }

    long count() {
        return count;
    }
}
