package dev.weir.adapters.tcp;

import static dev.weir.domain.internal.Ranges.within;
import static java.util.Objects.requireNonNull;

import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.domain.device.Via;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.time.TimeSource;
import dev.weir.support.net.Endpoint;
import dev.weir.support.net.Limits;
import dev.weir.support.net.ServerContext;
import dev.weir.support.net.SocketServer;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Sets up a {@link TcpServer}. It needs one listener; each other setting has a default. A wrong value throws at once. */
public final class TcpServerBuilder {
    private static final int MIB = 1024 * 1024;
    private static final long MAX_WAIT_MS = Duration.ofDays(365).toMillis();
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

    private final Reception reception;
    private final List<Endpoint> endpoints = new ArrayList<>();
    private int threads = SocketServer.DEFAULT_THREADS;
    private int maxConnections = Limits.DEFAULT.maxConnections();
    private int maxFrameBytes = Limits.DEFAULT.maxFrameBytes();
    private OptionalLong maxBufferedBytes = OptionalLong.empty();
    private Duration loginTimeout = Limits.DEFAULT.loginTimeout();
    private Duration idleTimeout = Limits.DEFAULT.idleTimeout();
    private Duration frameTimeout = Limits.DEFAULT.frameTimeout();
    private Duration maxHold = Limits.DEFAULT.maxHold();
    private Duration closeTimeout = Limits.DEFAULT.closeTimeout();
    private TimeSource time = SYSTEM_TIME;

    TcpServerBuilder(Reception reception) {
        this.reception = requireNonNull(reception, "reception");
    }

    /** Adds a listener without TLS. Port 0 picks a free port. */
    public TcpServerBuilder listen(Codec codec, InetSocketAddress address) {
        return add(codec, address, null);
    }

    /** Adds a listener that speaks only TLS. Port 0 picks a free port. */
    public TcpServerBuilder listen(Codec codec, InetSocketAddress address, SSLContext tls) {
        return add(codec, address, requireNonNull(tls, "tls"));
    }

    /** The I/O threads, which are named {@code weir-tcp-…}. Default: half of the cores, from 1 to 4. */
    public TcpServerBuilder threads(int count) {
        threads = (int) within("threads", count, 1, 256);
        return this;
    }

    /** With this many connections open, more are closed at once. Default: 20,000. */
    public TcpServerBuilder maxConnections(int count) {
        maxConnections = (int) within("maxConnections", count, 1, Integer.MAX_VALUE);
        return this;
    }

    /** The largest frame, without its header and checksum; from 1 KiB to 16 MiB. Default: 4 MiB. */
    public TcpServerBuilder maxFrameBytes(int bytes) {
        maxFrameBytes = (int) within("maxFrameBytes", bytes, 1024, 16L * MIB);
        return this;
    }

    /**
     * The memory for frames that are unfinished or waiting, over all connections. Past it, large frames take turns, and
     * each connection may still hold 4 KiB. It must be at least twice the largest frame. Default: that, or 8 MiB if more.
     */
    public TcpServerBuilder maxBufferedBytes(long bytes) {
        maxBufferedBytes = OptionalLong.of(within("maxBufferedBytes", bytes, 1, Long.MAX_VALUE));
        return this;
    }

    /** How long a new connection has to log in, a TLS handshake included. Default: 30 s. */
    public TcpServerBuilder loginTimeout(Duration timeout) {
        loginTimeout = atLeast("loginTimeout", timeout, 1);
        return this;
    }

    /** How long a connection may go without a frame, while it is neither held nor owed an answer. Default: 10 min. */
    public TcpServerBuilder idleTimeout(Duration timeout) {
        idleTimeout = atLeast("idleTimeout", timeout, 1);
        return this;
    }

    /** How long a frame may take from its first byte to its last. Default: 60 s. */
    public TcpServerBuilder frameTimeout(Duration timeout) {
        frameTimeout = atLeast("frameTimeout", timeout, 1);
        return this;
    }

    /**
     * A device that is told to wait is held to it: its socket is not read meanwhile. This is the longest such hold, and
     * zero turns holding off. Default: 10 s.
     */
    public TcpServerBuilder maxHold(Duration hold) {
        maxHold = atLeast("maxHold", hold, 0);
        return this;
    }

    /** How long {@link TcpServer#close} waits for answers to be sent. Default: 5 s. */
    public TcpServerBuilder closeTimeout(Duration timeout) {
        closeTimeout = atLeast("closeTimeout", timeout, 0);
        return this;
    }

    /** The clocks for holds, connections' time-outs and the time told to devices. Default: the system's. */
    public TcpServerBuilder time(TimeSource source) {
        time = requireNonNull(source, "source");
        return this;
    }

    /**
     * Returns a server that is listening.
     *
     * @throws UncheckedIOException if an address cannot be bound, with one line that says which and why; nothing is
     *     left running
     * @throws IllegalArgumentException if there is no listener, or the sizes do not fit together
     */
    public TcpServer start() {
        var limits = new Limits(
                maxConnections,
                maxFrameBytes,
                maxBufferedBytes.orElse(Math.max(Limits.DEFAULT.maxBufferedBytes(), 2L * maxFrameBytes)),
                loginTimeout,
                idleTimeout,
                frameTimeout,
                maxHold,
                closeTimeout);
        return new TcpServer(
                ServerContext.of("TCP", System.getLogger(TcpServer.class.getName()), limits, time), threads, endpoints);
    }

    private TcpServerBuilder add(Codec codec, InetSocketAddress address, @Nullable SSLContext tls) {
        requireNonNull(address, "address");
        within("the codec's window", requireNonNull(codec, "codec").window(), 1, Long.MAX_VALUE);
        Via.checked(codec.name());
        endpoints.add(new Endpoint(new CodecProtocol(codec, reception), address, tls));
        return this;
    }

    private static Duration atLeast(String name, Duration wait, long leastMs) {
        within(name + " in ms", wait.toMillis(), leastMs, MAX_WAIT_MS);
        return wait;
    }
}
