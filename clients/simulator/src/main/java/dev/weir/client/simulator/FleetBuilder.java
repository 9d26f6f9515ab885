package dev.weir.client.simulator;

import static java.util.Objects.requireNonNull;

import dev.weir.client.device.Backoff;
import dev.weir.client.device.wire.Frames;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;

/** The settings of a {@link Fleet}. A wrong one throws {@link IllegalArgumentException}. */
public final class FleetBuilder {
    private static final int MAX_DEVICES = 10_000_000;
    private static final int MAX_FRAME_BYTES = 64 * 1024 * 1024;

    private final InetSocketAddress address;
    private int devices = 100;
    private String idPrefix = "sim-";
    private String secret = "";
    private int connections = MAX_DEVICES;
    private int readingsPerTurn = 100;
    private OptionalDouble rate = OptionalDouble.empty();
    private int readingsAtOnce = 1;
    private int backlog;
    private int readingsPerDevice = Integer.MAX_VALUE;
    private int payloadBytes = 100;
    private int recordsPerFrame = 1;
    private DeviceClock clock = DeviceClock.WALL;
    private double resentShare;
    private int maxWindow = Integer.MAX_VALUE;
    private boolean obeysHints = true;
    private Duration answerTimeout = Duration.ofSeconds(10);
    private Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(3));
    private BadNetwork network = BadNetwork.NONE;
    private long seed = 1;

    FleetBuilder(InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the host " + address.getHostString() + " is unknown");
        }
        this.address = address;
    }

    /** Sets the number of devices. Default 100. */
    public FleetBuilder devices(int count) {
        devices = Require.between("the number of devices", count, 1, MAX_DEVICES);
        return this;
    }

    /** Sets what comes before a device's number, counted from 0, in its id. Default {@code sim-}. */
    public FleetBuilder idPrefix(String prefix) {
        new Roster(prefix, devices, secret).hello(MAX_DEVICES);
        idPrefix = prefix;
        return this;
    }

    /** Sets the secret that each device shows. Default none. */
    public FleetBuilder secret(String shared) {
        new Roster(idPrefix, devices, shared).hello(0);
        secret = shared;
        return this;
    }

    /** Limits the connections, which then take their devices in turn. Default one for each device. */
    public FleetBuilder connections(int most) {
        connections = Require.between("the number of connections", most, 1, MAX_DEVICES);
        return this;
    }

    /** Sets how many readings a device sends before a shared connection reconnects as the next. Default 100. */
    public FleetBuilder readingsPerTurn(int count) {
        readingsPerTurn = Require.between("the readings per turn", count, 1, Integer.MAX_VALUE);
        return this;
    }

    /** Sets the whole fleet's rate, which holds however the server answers. Default one a second for each device. */
    public FleetBuilder rate(double readingsPerSecond) {
        if (!(readingsPerSecond > 0)) {
            throw new IllegalArgumentException("the rate must be above 0, not " + readingsPerSecond);
        }
        rate = OptionalDouble.of(readingsPerSecond);
        return this;
    }

    /** Sets how many of a device's readings fall due together at a fixed rate, and so share a write. Default 1. */
    public FleetBuilder readingsAtOnce(int count) {
        readingsAtOnce = Require.between("the readings at once", count, 1, Integer.MAX_VALUE);
        return this;
    }

    /** Makes a reading whenever a device may send one. */
    public FleetBuilder unlimitedRate() {
        return rate(Plan.UNLIMITED);
    }

    /** Sets how many readings each device holds at the start. Default 0. */
    public FleetBuilder backlog(int readings) {
        backlog = Require.between("the backlog", readings, 0, Integer.MAX_VALUE);
        return this;
    }

    /** Ends production when each device has made so many readings, its backlog included. Default 2³¹ − 1. */
    public FleetBuilder readingsPerDevice(int total) {
        readingsPerDevice = Require.between("the readings per device", total, 0, Integer.MAX_VALUE);
        return this;
    }

    /** Sets the exact size of each JSON payload, at least 64. Default 100. */
    public FleetBuilder payloadBytes(int size) {
        payloadBytes = Require.between("the payload's bytes", size, Payloads.MIN_BYTES, MAX_FRAME_BYTES);
        return this;
    }

    /** Sets the most readings in one frame; a device does not wait to fill it. Default 1. */
    public FleetBuilder recordsPerFrame(int most) {
        recordsPerFrame = Require.between("the records per frame", most, 1, Frames.MAX_RECORDS);
        return this;
    }

    /** Stamps each reading with the time it was due, and a backlog with the seconds before the start. The default. */
    public FleetBuilder wallClock() {
        clock = DeviceClock.WALL;
        return this;
    }

    /** Stamps each device's first reading with {@code start}, and each further one a {@code step} later. */
    public FleetBuilder steppingClock(Instant start, Duration step) {
        return steppingClock(start, step, Duration.ZERO);
    }

    /** As {@link #steppingClock(Instant, Duration)}, with the devices' first readings spread over {@code scatter}. */
    public FleetBuilder steppingClock(Instant start, Duration step, Duration scatter) {
        if (scatter.isNegative()) {
            throw new IllegalArgumentException("the clocks' scatter must not be negative, but is " + scatter);
        }
        if (start.toEpochMilli() <= Frames.NO_CLOCK) {
            throw new IllegalArgumentException("the clock must start after 1970 began, not at " + start);
        }
        clock = DeviceClock.stepping(
                start.toEpochMilli(), Require.period("the clock's step", step).toMillis(), scatter.toMillis());
        return this;
    }

    /** Sends readings without a time. */
    public FleetBuilder noClock() {
        clock = DeviceClock.NONE;
        return this;
    }

    /** Sets the share of frames that go once more after their acknowledgement, from 0 to 1. Default 0. */
    public FleetBuilder resentShare(double share) {
        resentShare = share == 1 ? share : Require.share("resent frames", share);
        return this;
    }

    /** Limits a connection's unanswered frames. Default the server's window. */
    public FleetBuilder maxWindow(int frames) {
        maxWindow = Require.between("the window", frames, 1, Integer.MAX_VALUE);
        return this;
    }

    /** Sets whether devices wait when an ACK or BUSY asks them to, or send on at once. Default true. */
    public FleetBuilder obeyHints(boolean obey) {
        obeysHints = obey;
        return this;
    }

    /** Sets how long a device waits for any answer before it reconnects and resends. Default 10 s. */
    public FleetBuilder answerTimeout(Duration timeout) {
        answerTimeout = Require.period("the answer time-out", timeout);
        return this;
    }

    /** Sets the waits before reconnecting. Default 100 ms, rising to 3 s. */
    public FleetBuilder backoff(Backoff waits) {
        backoff = requireNonNull(waits);
        return this;
    }

    /** Sets the faults to inject. Default none. */
    public FleetBuilder badNetwork(BadNetwork faults) {
        network = requireNonNull(faults);
        return this;
    }

    /**
     * Sets the seed of payloads and faults. Default 1. Except on the wall clock, a second fleet with the same settings
     * makes the same readings, which a server takes for resends.
     */
    public FleetBuilder seed(long value) {
        seed = value;
        return this;
    }

    /** Starts a fleet, whether or not the server is up yet. */
    public Fleet start() {
        return Fleet.start(plan());
    }

    Roster roster() {
        return new Roster(idPrefix, devices, secret);
    }

    Plan plan() {
        Require.between("the backlog", backlog, 0, readingsPerDevice);
        if ((long) recordsPerFrame * payloadBytes > MAX_FRAME_BYTES) {
            throw new IllegalArgumentException(
                    "the payloads of one frame may take at most " + MAX_FRAME_BYTES + " bytes");
        }
        return new Plan(
                address,
                roster(),
                Math.min(connections, devices),
                readingsPerTurn,
                rate.orElse(devices),
                readingsAtOnce,
                backlog,
                readingsPerDevice,
                payloadBytes,
                recordsPerFrame,
                clock,
                resentShare,
                maxWindow,
                obeysHints,
                answerTimeout,
                backoff,
                network,
                seed);
    }
}
