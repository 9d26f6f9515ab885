package dev.weir.adapters.zmq;

import static dev.weir.domain.internal.Ranges.within;
import static java.util.Objects.requireNonNull;

import dev.weir.adapters.zmq.broker.BrokerRules;
import dev.weir.adapters.zmq.flow.Rate;
import dev.weir.domain.time.TimeSource;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets up a {@link ZmqBus}. Each setting has a default; with no address, the bus serves this process alone. */
public final class ZmqBusBuilder {
    private static final int MIB = 1024 * 1024;
    private static final TimeSource SYSTEM_TIME = new TimeSource() {
        @Override
        public long wallMs() {
            return System.currentTimeMillis();
        }

        @Override
        public long monotonicNanos() {
            return System.nanoTime();
        }
    };

    private final List<Map.Entry<Endpoint, SocketAddress>> addresses = new ArrayList<>();
    private @Nullable Credentials credentials;
    private boolean allowAnonymous;
    private long memoryBytes = 32L * MIB;
    private int maxMessageBytes = MIB;
    private long subscriberQueueBytes = 8L * MIB;
    private int maxConnections = 4_096;
    private Rate senderRate = Rate.UNLIMITED;
    private int standInRequests = BrokerRules.DEFAULTS.standInRequests();
    private Duration standInWait = BrokerRules.DEFAULTS.standInWait();
    private boolean newestFirst = BrokerRules.DEFAULTS.newestFirst();
    private Duration heartbeat = BrokerRules.DEFAULTS.heartbeat();
    private Duration jobDeadline = BrokerRules.DEFAULTS.jobDeadline();
    private Duration queueWait = BrokerRules.DEFAULTS.queueWait();
    private TimeSource time = SYSTEM_TIME;

    ZmqBusBuilder() {}

    /** Adds {@code tcp://HOST:PORT}, where port 0 picks a free one, or {@code ipc://PATH}. An endpoint may have many. */
    public ZmqBusBuilder listen(Endpoint endpoint, String address) {
        addresses.add(Map.entry(endpoint, Address.parse(address.strip())));
        return this;
    }

    /** Makes each {@code tcp://} peer log in by ZeroMQ's PLAIN mechanism. Nothing is encrypted, not even this. */
    public ZmqBusBuilder credentials(String user, String password) {
        credentials = new Credentials(user, password);
        return this;
    }

    /** Whether to listen beyond loopback without credentials. Default: false. */
    public ZmqBusBuilder allowAnonymous(boolean allow) {
        allowAnonymous = allow;
        return this;
    }

    /**
     * The memory for all queues: at least 1 MiB, and eight times the largest message. The JVM needs twice as much, both
     * as heap and as direct memory. Default: 32 MiB.
     */
    public ZmqBusBuilder memoryBytes(long bytes) {
        memoryBytes = within("the bus's memory", bytes, MIB, 1L << 40);
        return this;
    }

    /** The largest message, with its frames' headers; from 1 KiB to 256 MiB. Default: 1 MiB. */
    public ZmqBusBuilder maxMessageBytes(int bytes) {
        maxMessageBytes = (int) within("the largest message", bytes, 1024, 256L * MIB);
        return this;
    }

    /** What may wait for one subscriber, from 128 KiB; more is dropped and counted. Default: 8 MiB. */
    public ZmqBusBuilder subscriberQueueBytes(long bytes) {
        subscriberQueueBytes = within("a subscriber's queue", bytes, MIB / 8, 1L << 40);
        return this;
    }

    /** With this many connections open, more are closed at once. Default: 4,096. */
    public ZmqBusBuilder maxConnections(int count) {
        maxConnections = (int) within("the bus's limit on connections", count, 1, Integer.MAX_VALUE);
        return this;
    }

    /** The publications or requests that one connection may send before it is slowed. Default: 0, for no limit. */
    public ZmqBusBuilder senderRate(long messagesPerSecond, long bytesPerSecond) {
        senderRate = new Rate(messagesPerSecond, bytesPerSecond);
        return this;
    }

    /** How many requests may wait for one absent service. Default: 100. */
    public ZmqBusBuilder standInRequests(int count) {
        standInRequests = count;
        return this;
    }

    /** How long a request may wait for an absent service. Default: 5 s. */
    public ZmqBusBuilder standInWait(Duration wait) {
        standInWait = requireNonNull(wait, "wait");
        return this;
    }

    /** Whether a service that appears gets the oldest waiting request first. Default: false, for the newest. */
    public ZmqBusBuilder oldestFirst(boolean oldest) {
        newestFirst = !oldest;
        return this;
    }

    /** The interval for peers that name none, such as Majordomo workers; from 10 ms to 1 h. Default: 2,500 ms. */
    public ZmqBusBuilder heartbeat(Duration interval) {
        heartbeat = requireNonNull(interval, "interval");
        return this;
    }

    /** How long a Majordomo worker, which is silent while it works, may take over a job. Default: 60 s. */
    public ZmqBusBuilder jobDeadline(Duration deadline) {
        jobDeadline = requireNonNull(deadline, "deadline");
        return this;
    }

    /** How long a request with no time-out may wait for a busy service. Default: 60 s. */
    public ZmqBusBuilder queueWait(Duration wait) {
        queueWait = requireNonNull(wait, "wait");
        return this;
    }

    /** The clock for time-outs, heartbeats and pauses. Default: the system's. */
    public ZmqBusBuilder time(TimeSource source) {
        time = requireNonNull(source, "source");
        return this;
    }

    /**
     * Returns a bus that is listening.
     *
     * @throws UncheckedIOException if an address cannot be bound; nothing is left running
     * @throws IllegalArgumentException if a setting is out of range, or an address would be open to anyone
     */
    public ZmqBus start() {
        for (Map.Entry<Endpoint, SocketAddress> asked : addresses) {
            if (asked.getValue() instanceof InetSocketAddress tcp
                    && !tcp.getAddress().isLoopbackAddress()
                    && credentials == null
                    && !allowAnonymous) {
                throw new IllegalArgumentException("the bus at " + Address.format(tcp)
                        + " would be open to other machines: give it a password, or allow anonymous peers");
            }
        }
        return new ZmqBus(settings(), addresses, credentials);
    }

    Settings settings() {
        if (memoryBytes < 8L * maxMessageBytes) {
            throw new IllegalArgumentException("the bus's memory is " + memoryBytes
                    + " bytes; it must be at least eight times the largest message, which is " + maxMessageBytes);
        }
        // Not a half, since some collectors report less than -Xmx.
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (memoryBytes > heapBytes / 5 * 3) {
            throw new IllegalArgumentException("the bus's memory is " + memoryBytes
                    + " bytes, and needs a heap of twice its size, not " + heapBytes + ": lower it, or raise -Xmx");
        }
        var rules = new BrokerRules(standInRequests, standInWait, newestFirst, heartbeat, jobDeadline, queueWait);
        return new Settings(
                memoryBytes, maxMessageBytes, subscriberQueueBytes, maxConnections, senderRate, rules, time);
    }
}
