package dev.weir.application;

import static dev.weir.domain.internal.Ranges.within;
import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.feed.Retention;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.reception.LoadLimits;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Sets up a {@link Weir}. Each setting has a default, and a wrong value throws at once. */
public final class WeirBuilder {

    private static final int MIB = 1024 * 1024;

    private final Storage storage;
    private Set<Role> roles = EnumSet.of(Role.RECEIVE, Role.SETTLE, Role.FEEDS);
    private UnknownDevicePolicy unknownDevices = UnknownDevicePolicy.QUARANTINE;
    private int maxPayloadBytes = 256 * 1024;
    private @Nullable PayloadHook payloadHook;
    private long maxQuarantined = 1_000_000;
    private long maxQuarantinedBytes = 128L * MIB;
    private long maxBacklog = 10_000_000;
    private long maxBytesInFlight = 24L * MIB;
    private Duration maxCommitDelay = Duration.ofSeconds(4);
    private long minFreeDiskBytes;
    private LongSupplier freeDisk = () -> Long.MAX_VALUE;
    private @Nullable Duration readingRetention;
    private Duration compactionDelay = Duration.ofSeconds(30);
    private Duration feedPollInterval = Duration.ofMillis(100);
    private @Nullable Duration leaseTerm;
    private Duration closeTimeout = Duration.ofSeconds(10);
    private Monitor monitor = Monitor.NONE;
    private TimeSource time = SystemDefaults.TIME;
    private ThreadFactory threads = SystemDefaults.THREADS;
    private Supplier<RandomGenerator> random = SystemDefaults::random;

    WeirBuilder(Storage storage) {
        this.storage = requireNonNull(storage, "storage");
    }

    /** What this node does. Default: receive, settle and feeds. */
    public WeirBuilder roles(Set<Role> newRoles) {
        roles = Set.copyOf(newRoles);
        return this;
    }

    /** Default: {@link UnknownDevicePolicy#QUARANTINE}. */
    public WeirBuilder unknownDevices(UnknownDevicePolicy policy) {
        unknownDevices = requireNonNull(policy, "policy");
        return this;
    }

    /** The largest payload, up to 4 MiB. Default: 256 KiB. */
    public WeirBuilder maxPayloadBytes(int bytes) {
        maxPayloadBytes = (int) within("maxPayloadBytes", bytes, 1, 4 * MIB);
        return this;
    }

    /** Decodes or checks each payload that a transport received, before it is stored. Default: none. */
    public WeirBuilder payloadHook(PayloadHook hook) {
        payloadHook = requireNonNull(hook, "hook");
        return this;
    }

    /** With this many messages in quarantine, unknown devices are refused. Default: 1,000,000. */
    public WeirBuilder maxQuarantined(long messages) {
        maxQuarantined = within("maxQuarantined", messages, 0, Long.MAX_VALUE);
        return this;
    }

    /** With this many bytes of payloads and attributes in quarantine, unknown devices are refused. Default: 128 MiB. */
    public WeirBuilder maxQuarantinedBytes(long bytes) {
        maxQuarantinedBytes = within("maxQuarantinedBytes", bytes, 0, Long.MAX_VALUE);
        return this;
    }

    /** With this many messages unsettled all devices are refused; pacing begins at half. Default: 10,000,000. */
    public WeirBuilder maxBacklog(long messages) {
        maxBacklog = within("maxBacklog", messages, 1, Long.MAX_VALUE);
        return this;
    }

    /** With this much waiting in memory to be staged all are refused; pacing begins at half. Default: 24 MiB. */
    public WeirBuilder maxBytesInFlight(long bytes) {
        maxBytesInFlight = within("maxBytesInFlight", bytes, 1, Long.MAX_VALUE);
        return this;
    }

    /** When an acknowledgement takes this long all devices are refused; pacing begins at half. Default: 4 s. */
    public WeirBuilder maxCommitDelay(Duration delay) {
        within("maxCommitDelay in ms", delay.toMillis(), 1, Long.MAX_VALUE);
        maxCommitDelay = delay;
        return this;
    }

    /**
     * With less than {@code minBytes} free all devices are refused; pacing begins at twice that. The supplier is asked
     * once a second, and may block. Default: the disk is not watched.
     */
    public WeirBuilder freeDisk(LongSupplier freeBytes, long minBytes) {
        freeDisk = requireNonNull(freeBytes, "freeBytes");
        minFreeDiskBytes = within("minBytes", minBytes, 0, Long.MAX_VALUE);
        return this;
    }

    /**
     * How long after it was stored a reading is deleted, and with it its deduplication key. Of the nodes that settle,
     * the shortest retention wins. Default: never.
     */
    public WeirBuilder readingRetention(Duration retention) {
        readingRetention = Retention.checked(retention);
        return this;
    }

    /** How long an entry of a state feed stays beside the one that replaces it, up to a year. Default: 30 s. */
    public WeirBuilder compactionDelay(Duration delay) {
        within("compactionDelay in ms", delay.toMillis(), 0, TimeUnit.DAYS.toMillis(365));
        compactionDelay = delay;
        return this;
    }

    /**
     * How often waiting readers, and a settler among several nodes, look for what other processes wrote; up to a minute.
     * Default: 100 ms.
     */
    public WeirBuilder feedPollInterval(Duration interval) {
        within("feedPollInterval in ms", interval.toMillis(), 1, 60_000);
        feedPollInterval = interval;
        return this;
    }

    /**
     * Takes turns with the other nodes that settle: one holds the lease on settling, one that on housekeeping, and
     * another takes over when it has not been renewed for this long; from a second to an hour. Default: no leases,
     * which suits a single node. Several are still safe, but waste work on conflicts.
     */
    public WeirBuilder leaseTerm(Duration term) {
        within("leaseTerm in ms", term.toMillis(), 1000, TimeUnit.HOURS.toMillis(1));
        leaseTerm = term;
        return this;
    }

    /** How long {@link Weir#close} waits for commits under way. Default: 10 s. */
    public WeirBuilder closeTimeout(Duration timeout) {
        within("closeTimeout in ms", timeout.toMillis(), 0, Integer.MAX_VALUE);
        closeTimeout = timeout;
        return this;
    }

    /** Gets the node's measurements, for a metrics system. Default: none, and {@link Weir#monitoring} still has them. */
    public WeirBuilder monitor(Monitor newMonitor) {
        monitor = requireNonNull(newMonitor, "monitor");
        return this;
    }

    /** Default: the system's clocks. */
    public WeirBuilder time(TimeSource source) {
        time = requireNonNull(source, "source");
        return this;
    }

    /** Makes the threads of {@link Weir#start}, which are then named {@code weir-…}. Default: plain threads. */
    public WeirBuilder threads(ThreadFactory factory) {
        threads = requireNonNull(factory, "factory");
        return this;
    }

    /**
     * Supplies the jitter of waits, and makes batch ids unique; for simulations. Two instances on one store must never
     * draw the same numbers. Default: seeded by the system.
     */
    public WeirBuilder random(RandomGenerator generator) {
        requireNonNull(generator, "generator");
        random = () -> generator;
        return this;
    }

    /** Returns an instance that has started nothing and has not touched storage. */
    public Weir build() {
        var limits = new LoadLimits(maxCommitDelay.toMillis(), maxBytesInFlight, maxBacklog, minFreeDiskBytes);
        return new Weir(
                storage,
                new Settings(
                        roles,
                        unknownDevices,
                        maxPayloadBytes,
                        payloadHook,
                        maxQuarantined,
                        maxQuarantinedBytes,
                        limits,
                        freeDisk,
                        readingRetention,
                        compactionDelay,
                        feedPollInterval,
                        leaseTerm,
                        closeTimeout,
                        monitor,
                        time,
                        threads,
                        random.get()));
    }
}
