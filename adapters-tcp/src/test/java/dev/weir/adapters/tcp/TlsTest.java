package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.data;
import static dev.weir.adapters.tcp.Frames.hello;
import static dev.weir.adapters.tcp.Frames.hex;
import static dev.weir.adapters.tcp.Frames.numbered;
import static dev.weir.adapters.tcp.Frames.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.client.device.DeviceClient;
import dev.weir.domain.message.Message;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    private static final String PASSWORD = "for-this-test";
    private static SSLContext tls;

    @RegisterExtension
    final Rig rig = new Rig();

    private InetSocketAddress secure;

    /** Makes a context that shows a new certificate for the loopback address, and trusts only that. */
    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        var command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
        command.addAll(List.of("-keyalg", "EC", "-dname", "CN=weir", "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of("-storepass", PASSWORD, "-keystore", file.toString()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD.toCharArray());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    }

    @BeforeEach
    void start() {
        rig.start(server -> server.listen(new NativeCodec(), Rig.ANY_PORT, tls));
        secure = rig.server.listeners().get(2).address();
    }

    private Peer device(String version) throws IOException {
        var socket = (SSLSocket) tls.getSocketFactory().createSocket(secure.getAddress(), secure.getPort());
        socket.setEnabledProtocols(new String[] {version});
        Peer device = rig.adopt(socket).send(hello("meter"));
        assertThat(device.answer()).startsWith("WELCOME");
        return device;
    }

    private Peer plain() throws IOException {
        return rig.adopt(new Socket(secure.getAddress(), secure.getPort()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void smallAndLargeFramesAndTheLastErrorPassThroughTls(String version) throws IOException {
        byte[] large = new byte[200_000];
        new Random(1).nextBytes(large);

        Peer device = device(version).send(numbered(1, 300), data(301, record(301, 1, large)), hex("00"));

        assertThat(device.answers(301)).isEqualTo(Peer.acks(1, 301));
        assertThat(device.answersUntilClosed()).containsExactly("ERROR 1 a frame starts with 0x57, not 0x00");
        assertThat(rig.stored().get(300).payload().bytes()).isEqualTo(large);
    }

    @Test
    void aDeviceThatEndsItsOutputStillGetsEachAnswer() throws IOException {
        Peer device = device("TLSv1.3").send(numbered(1, 1_000)).endOutput();

        assertThat(device.answersUntilClosed()).isEqualTo(Peer.acks(1, 1_000));
    }

    @Test
    void aDeviceThatIgnoresItsPauseIsHeldUnderTlsToo() throws IOException {
        rig.register("meter", device -> device.withMinIntervalMs(60_000));
        Peer device = device("TLSv1.3");
        assertThat(device.send(numbered(1)).answer()).isEqualTo("ACK 1 60000");

        device.send(numbered(2, 1_000));
        rig.catchUp();
        assertThat(rig.framesPut()).isOne();
        assertThat(rig.server.stats().bufferedBytes()).isZero();

        rig.clock.advance(Duration.ofSeconds(10));
        assertThat(device.answer()).startsWith("BUSY 2 ");
    }

    @Test
    void plainFramesAndAnUnfinishedHandshakeAreClosedAndDisturbNoOne() throws IOException {
        Peer stalled = plain().send(hex("16 0303 0100"));
        Peer device = device("TLSv1.3");

        byte[] answer = plain().send(hello("meter"), numbered(1)).readToEnd();
        rig.clock.advance(Duration.ofSeconds(30));
        stalled.readToEnd();

        assertThat(answer).doesNotContain((byte) 0x57);
        assertThat(rig.server.stats().timeouts()).isOne();
        assertThat(device.send(numbered(2)).answer()).isEqualTo("ACK 2 0");
        assertThat(rig.stored()).extracting(Message::messageId).containsExactly("2");
    }

    @Test
    void theJavaClientDeliversOverTls(@TempDir Path outbox) throws Exception {
        try (DeviceClient client = DeviceClient.builder("127.0.0.1", secure.getPort(), "meter", outbox)
                .tls(tls)
                .open()) {
            client.send("17".getBytes(UTF_8));

            assertThat(client.awaitDelivered(Duration.ofSeconds(30))).isTrue();
        }
        assertThat(rig.storedPayloads()).containsExactly("17");
    }
}
