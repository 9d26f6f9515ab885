package dev.weir.adapters.mqtt;

import static java.util.Objects.requireNonNull;

import dev.weir.application.Weir;
import dev.weir.domain.internal.Ranges;
import dev.weir.support.net.Endpoint;
import dev.weir.support.net.Limits;
import dev.weir.support.net.ServerContext;
import dev.weir.support.net.SocketServer;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;

/**
 * Takes publications from MQTT clients, and acknowledges each once it is on disk. It relays nothing between clients. It is
 * thread-safe.
 *
 * <pre>{@code
 * MqttServer server = MqttServer.builder(weir).listen(new InetSocketAddress("127.0.0.1", 1883)).start();
 * ...
 * server.stopIntake();
 * weir.close();   // finishes the commits under way
 * server.close(); // sends their acknowledgements
 * }</pre>
 */
public final class MqttServer implements AutoCloseable {
    private final ServerContext server;
    private final SocketServer sockets;

    private MqttServer(ServerContext server, List<Endpoint> endpoints) {
        this.server = server;
        sockets = new SocketServer(server, "weir-mqtt", SocketServer.DEFAULT_THREADS, endpoints);
    }

    public static Builder builder(Weir weir) {
        return new Builder(weir);
    }

    /** Returns the first listener's address, with the real port if 0 was asked for. */
    public InetSocketAddress address() {
        return sockets.addresses().get(0);
    }

    /** Returns how many connections are open. */
    public int connections() {
        return server.counter().connections();
    }

    /** Returns how many bytes are held for packets that are unfinished, waiting or unacknowledged. */
    public long bufferedBytes() {
        return server.budget().usedBytes();
    }

    /**
     * Stops listening and takes no more publications. Each connection closes once those that the core already has are
     * acknowledged. It does not wait for that, and may be repeated.
     */
    public void stopIntake() {
        sockets.stopIntake();
    }

    /** Stops intake, waits up to 5 s for acknowledgements to be sent, and closes what is left. It may be repeated. */
    @Override
    public void close() {
        sockets.close();
    }

    /** Sets up a server. It needs one listener; each other setting has a default. A wrong value throws at once. */
    public static final class Builder {
        private static final int MIB = 1024 * 1024;

        private final Weir weir;
        private final MqttProtocol protocol;
        private final List<Endpoint> endpoints = new ArrayList<>();
        private int maxConnections = Limits.DEFAULT.maxConnections();
        private int maxPacketBytes = MIB;

        private Builder(Weir weir) {
            this.weir = requireNonNull(weir, "weir");
            protocol = new MqttProtocol(weir, new ClientStates());
        }

        /** Adds a listener without TLS. Port 0 picks a free port. */
        public Builder listen(InetSocketAddress address) {
            endpoints.add(new Endpoint(protocol, requireNonNull(address, "address"), null));
            return this;
        }

        /** Adds a listener that speaks only TLS. Port 0 picks a free port. */
        public Builder listen(InetSocketAddress address, SSLContext tls) {
            endpoints.add(new Endpoint(protocol, requireNonNull(address, "address"), requireNonNull(tls, "tls")));
            return this;
        }

        /** With this many connections open, more are closed at once. Default: 20,000. */
        public Builder maxConnections(int count) {
            maxConnections = (int) Ranges.within("maxConnections", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /** The largest packet, with its header; from 1 KiB to 16 MiB. Default: 1 MiB. */
        public Builder maxPacketBytes(int bytes) {
            maxPacketBytes = (int) Ranges.within("maxPacketBytes", bytes, 1024, 16L * MIB);
            return this;
        }

        /**
         * Returns a server that is listening.
         *
         * @throws UncheckedIOException if an address cannot be bound, with one line that says which and why; nothing is
         *     left running
         * @throws IllegalArgumentException if there is no listener
         */
        public MqttServer start() {
            Limits limits = Limits.DEFAULT.withSizes(maxConnections, maxPacketBytes);
            System.Logger log = System.getLogger(MqttServer.class.getName());
            return new MqttServer(ServerContext.of("MQTT", log, limits, weir.time()), endpoints);
        }
    }
}
