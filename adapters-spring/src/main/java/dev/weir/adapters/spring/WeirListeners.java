package dev.weir.adapters.spring;

import dev.weir.adapters.mqtt.MqttServer;
import dev.weir.adapters.mqtt.subscriber.MqttSubscriber;
import dev.weir.adapters.tcp.TcpServer;
import dev.weir.adapters.tcp.TcpServerBuilder;
import dev.weir.application.Role;
import dev.weir.application.Weir;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The ports that devices connect to, and the subscriber to brokers. They are open while the application runs. */
public final class WeirListeners {

    private static final System.Logger LOG = System.getLogger(WeirListeners.class.getName());

    private final Weir weir;
    private final @Nullable TcpServerBuilder tcp;
    private final MqttServer.@Nullable Builder mqtt;
    private final MqttSubscriber.Builder subscriber;
    private final Map<String, InetSocketAddress> addresses = new ConcurrentSkipListMap<>();
    private final Deque<Runnable> stops = new ArrayDeque<>();

    WeirListeners(
            Weir weir,
            @Nullable TcpServerBuilder tcp,
            MqttServer.@Nullable Builder mqtt,
            MqttSubscriber.Builder subscriber) {
        this.weir = weir;
        this.tcp = tcp;
        this.mqtt = mqtt;
        this.subscriber = subscriber;
    }

    /**
     * Returns where a protocol listens, with the real port where 0 was asked for.
     *
     * @param protocol {@code mqtt}, or a codec's name
     * @throws NoSuchElementException if it does not listen
     */
    public InetSocketAddress address(String protocol) {
        InetSocketAddress address = addresses.get(protocol);
        if (address == null) {
            throw new NoSuchElementException(protocol + " does not listen; those that do are " + addresses.keySet());
        }
        return address;
    }

    /** Leaves nothing open if it fails. */
    synchronized void open() {
        if (!weir.has(Role.RECEIVE)) {
            return;
        }
        try {
            if (tcp != null) {
                add(tcp.start());
            }
            if (mqtt != null) {
                add(mqtt.start());
            }
            if (weir.sources().list().stream().anyMatch(source -> source.subscribe() != null)) {
                stops.push(subscriber.start()::close);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        addresses.forEach(
                (protocol, address) -> LOG.log(Level.INFO, "Weir listens for " + protocol + " on " + address));
    }

    private void add(TcpServer server) {
        stops.push(server::close);
        server.listeners().forEach(listener -> addresses.put(listener.protocol(), listener.address()));
        weir.monitoring().countConnections("tcp", () -> server.stats().connections());
    }

    private void add(MqttServer server) {
        stops.push(server::close);
        addresses.put("mqtt", server.address());
        weir.monitoring().countConnections("mqtt", server::connections);
    }

    synchronized void close() {
        addresses.clear();
        while (!stops.isEmpty()) {
            stops.pop().run();
        }
    }
}
