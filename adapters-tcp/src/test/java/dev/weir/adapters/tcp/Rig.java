package dev.weir.adapters.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.adapters.tcp.teltonika.TeltonikaCodec;
import dev.weir.application.Weir;
import dev.weir.application.WeirBuilder;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.Ports;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.memory.MemoryStorage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real core in memory behind a real server, whose time-outs and holds follow a manual clock. */
public final class Rig implements AfterEachCallback {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    public final MemoryStorage memory = new MemoryStorage();
    public final FaultyStorage storage = new FaultyStorage(memory);
    public final ManualClock clock = new ManualClock();
    public final WeirBuilder core = Weir.builder(storage).unknownDevices(UnknownDevicePolicy.REGISTER);
    public Weir weir;
    public TcpServer server;

    private InetSocketAddress nativeAddress = ANY_PORT;
    private final AtomicInteger framesPut = new AtomicInteger();
    private final List<Peer> peers = new ArrayList<>();

    public static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30));
    }

    public Rig start() {
        return start(builder -> {});
    }

    public Rig start(Consumer<TcpServerBuilder> settings) {
        weir = core.build();
        weir.start();
        TcpServerBuilder builder = TcpServer.builder(counting(weir.reception()))
                .time(clock)
                .threads(1)
                .listen(new NativeCodec(), nativeAddress)
                .listen(new TeltonikaCodec(), ANY_PORT);
        settings.accept(builder);
        server = builder.start();
        return this;
    }

    /** Fixes the native port, so that each start listens on the same one, and returns it. */
    public int fixPort() {
        nativeAddress = new InetSocketAddress("127.0.0.1", Ports.free());
        return nativeAddress.getPort();
    }

    public void register(String id, UnaryOperator<Device> change) {
        memory.registry().save(DeviceId.of(id), change, 0);
    }

    /** Returns once the server's one I/O thread has read what it means to read of all that was sent before. */
    public void catchUp() throws IOException {
        try (Peer witness = device("witness")) {
            assertThat(witness.send(Frames.PING).answer()).isEqualTo("PONG");
        }
    }

    public Peer connect(String protocol) throws IOException {
        InetSocketAddress address = server.address(protocol);
        return adopt(new Socket(address.getAddress(), address.getPort()));
    }

    public Peer connect() throws IOException {
        return connect(NativeCodec.NAME);
    }

    public Peer adopt(Socket socket) throws IOException {
        var peer = new Peer(socket);
        peers.add(peer);
        return peer;
    }

    /** Returns a native device that has been welcomed. */
    public Peer device(String id) throws IOException {
        Peer peer = connect().send(Frames.hello(id));
        assertThat(peer.answer()).startsWith("WELCOME");
        return peer;
    }

    /** Returns how many data frames have been put to the core. */
    public int framesPut() {
        return framesPut.get();
    }

    /** Settles what is staged, and returns all that is stored. */
    public List<Message> stored() {
        weir.settle();
        return memory.readings().stream().map(Reading::message).toList();
    }

    public List<String> storedPayloads() {
        return stored().stream()
                .map(message -> new String(message.payload().bytes(), UTF_8))
                .toList();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        for (Peer peer : peers) {
            peer.close();
        }
        if (server != null) {
            server.stopIntake();
            weir.close();
            server.close();
            assertThat(server.stats().bufferedBytes())
                    .as("bytes never given back")
                    .isZero();
        }
    }

    private Reception counting(Reception real) {
        return new Reception() {
            @Override
            public CompletableFuture<Receipt> greet(Sender sender) {
                return real.greet(sender);
            }

            @Override
            public CompletableFuture<Receipt> receive(Sender sender, List<Message> messages) {
                CompletableFuture<Receipt> receipt = real.receive(sender, messages);
                framesPut.incrementAndGet();
                return receipt;
            }
        };
    }
}
