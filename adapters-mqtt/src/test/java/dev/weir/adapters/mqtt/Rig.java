package dev.weir.adapters.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.application.Weir;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.source.Mapped;
import dev.weir.domain.source.Source;
import dev.weir.domain.source.SourceFormat;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.memory.MemoryStorage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real core in memory behind a real server. Time moves only when a test moves it. */
final class Rig implements AfterEachCallback {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    private static final Duration SERVER_TICK = Duration.ofMillis(100);
    private static final SourceFormat AS_IT_IS =
            (delivery, nowMs) -> List.of(Mapped.Reading.of(null, "", null, delivery.body()));
    static final Source PLUGS = Source.of("plugs", AS_IT_IS).withTopic("meters/{device}");

    final MemoryStorage memory = new MemoryStorage();
    final FaultyStorage storage = new FaultyStorage(memory);
    final ManualClock clock = new ManualClock();
    final Weir weir = Weir.builder(storage)
            .unknownDevices(UnknownDevicePolicy.REGISTER)
            .time(clock)
            .build();

    private final List<MqttServer> servers = new ArrayList<>();
    private final List<Peer> peers = new ArrayList<>();

    Rig() {
        weir.start();
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30));
    }

    /** Starts a server that remembers nothing of earlier ones, as after a restart or on another node. */
    MqttServer start(Consumer<MqttServer.Builder> settings) {
        MqttServer.Builder builder = MqttServer.builder(weir);
        settings.accept(builder);
        servers.add(builder.listen(ANY_PORT).start());
        return server();
    }

    MqttServer start() {
        return start(builder -> {});
    }

    /** Returns the latest server, and starts one if there is none. */
    MqttServer server() {
        return servers.isEmpty() ? start() : servers.get(servers.size() - 1);
    }

    void register(String id, UnaryOperator<Device> change) {
        weir.devices().save(DeviceId.of(id), change);
    }

    Peer open() throws IOException {
        InetSocketAddress address = server().address();
        var peer = new Peer(new Socket(address.getAddress(), address.getPort()));
        peers.add(peer);
        return peer;
    }

    Peer logIn(Packets.Connect connect) throws IOException {
        Peer peer = open().send(connect);
        assertThat(peer.answer()).startsWith("CONNACK 00");
        return peer;
    }

    /**
     * Moves time on until the condition holds, by a second as often as the server looks at its timers. Much faster,
     * and a whole time-out could pass before the server had its turn to retry.
     */
    void passTimeUntil(Callable<Boolean> condition) {
        eventually().pollInterval(SERVER_TICK).until(() -> {
            boolean met = condition.call();
            clock.advance(met ? Duration.ZERO : Duration.ofSeconds(1));
            return met;
        });
    }

    /** Makes each commit fail, and returns a count of the attempts. */
    AtomicInteger breakStorage() {
        return breakStorage("staging.append");
    }

    AtomicInteger breakStorage(String operation) {
        var attempts = new AtomicInteger();
        storage.always(operation, call -> {
            attempts.incrementAndGet();
            return Fault.FAIL.instead(call);
        });
        return attempts;
    }

    /** Settles what is staged, and returns all that is stored. */
    List<Message> stored() {
        weir.settle();
        return memory.readings().stream().map(Reading::message).toList();
    }

    List<String> storedPayloads() {
        return stored().stream()
                .map(message -> new String(message.payload().bytes(), UTF_8))
                .toList();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        for (Peer peer : peers) {
            peer.close();
        }
        servers.forEach(MqttServer::stopIntake);
        weir.close();
        for (MqttServer server : servers) {
            server.close();
            assertThat(server.bufferedBytes()).as("bytes never given back").isZero();
        }
    }
}
