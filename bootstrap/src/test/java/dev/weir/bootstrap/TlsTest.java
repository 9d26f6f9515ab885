package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bootstrap.server.Server;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Prerequisite;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "genrsa -traditional -out key.pem 2048",
                "ecparam -name prime256v1 -genkey -out key.pem",
                "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key.pem",
                "genpkey -algorithm ed25519 -out key.pem"
            })
    void eachPortSpeaksTlsWithTheKeysThatOpensslMakes(String makeKey) throws Exception {
        SSLContext trusting = certify(makeKey);
        try (Server server = Servers.start(folder, flags("--plain", "teltonika"))) {
            var api = new Api(HttpClient.newBuilder().sslContext(trusting).build(), server.url(), server.adminToken());
            int port = server.devicePorts().get(0).address().getPort();

            assertThat(server.url()).hasScheme("https");
            assertThat(api.postReading("meter", "1", "1")).isEqualTo(202);
            try (var socket = (SSLSocket) trusting.getSocketFactory().createSocket("127.0.0.1", port)) {
                socket.getOutputStream().write("not a frame".getBytes(UTF_8));
                assertThat(socket.getInputStream().readNBytes(2)).containsExactly(0x57, 0x84);
            }
            assertThat(server.devicePorts().get(1).tls()).isFalse();
        }
    }

    @Test
    void theSimulatorsAuditTrustsTheCertificateThatIsNamed() throws Exception {
        certify("genpkey -algorithm ed25519 -out key.pem");
        try (Server server = Servers.start(folder, flags("--plain", "tcp"))) {
            String target = "127.0.0.1:" + server.deviceAddress().getPort();
            String certificate = folder.resolve("cert.pem").toString();
            List<String> flags = List.of(
                    "--audit", "--seconds=1", "--target=" + target, "--data=" + folder, "--ca-cert=" + certificate);
            try (JavaProcess fleet = JavaProcess.start(WeirProcess.command("simulate", flags))) {
                assertThat(fleet.awaitExit()).as(fleet.output()).isZero();
                assertThat(fleet.output()).contains("OK: none lost");
            }
        }
    }

    @Test
    void commandsTrustAPrivateCertificateOnlyWhenItIsNamed() throws Exception {
        certify("genpkey -algorithm ed25519 -out key.pem");
        try (Server server = Servers.start(folder, flags())) {
            var wary = new Shell("--data", folder);
            var trusting = new Shell("--data", folder, "--ca-cert", folder.resolve("cert.pem"));

            wary.run("device", "add", "meter").assertFailed(1, "not trusted", "--ca-cert");
            wary.run("tail", "devices", "--once").assertFailed(1, "not trusted", "--ca-cert");
            trusting.out("device", "add", "meter");
            assertThat(trusting.out("tail", "devices", "--once")).contains("meter");
        }
    }

    @Test
    void aRenewedCertificateReachesEachPortOnceItsKeyIsThereAndOpenConnectionsGoOn() throws Exception {
        SSLContext trustingOld = certify("genpkey -algorithm ed25519 -out key.pem");
        Path certificate = Files.createSymbolicLink(
                folder.resolve("live-cert"), Files.move(folder.resolve("cert.pem"), folder.resolve("cert1.pem")));
        Path key = Files.move(folder.resolve("key.pem"), folder.resolve("live-key"));
        SSLContext trustingNew = certify("genpkey -algorithm ed25519 -out key.pem");

        try (Server server = Servers.start(folder, "--tls-cert", certificate, "--tls-key", key, "--mqtt-port", 0);
                SSLSocket open = handshake(trustingOld, server.deviceAddress().getPort())) {
            var api =
                    new Api(HttpClient.newBuilder().sslContext(trustingOld).build(), server.url(), server.adminToken());
            List<Integer> ports = List.of(
                    server.url().getPort(),
                    server.mqttAddress().getPort(),
                    server.deviceAddress().getPort(),
                    server.devicePorts().get(1).address().getPort());

            Files.move(
                    Files.createSymbolicLink(folder.resolve("next"), folder.resolve("cert.pem")),
                    certificate,
                    StandardCopyOption.ATOMIC_MOVE);
            await().until(
                            () -> api.get("/status").path("warnings").toString(),
                            text -> text.contains("live-key is not that of the first certificate"));
            for (int port : ports) {
                handshake(trustingOld, port).close();
            }

            Files.write(key, Files.readAllBytes(folder.resolve("key.pem")));
            await().until(() -> server.weir().monitoring().warnings().isEmpty());
            for (int port : ports) {
                handshake(trustingNew, port).close();
            }
            open.getOutputStream().write("not a frame".getBytes(UTF_8));
            assertThat(open.getInputStream().readNBytes(2)).containsExactly(0x57, 0x84);
        }
    }

    @Test
    void mqttCanBeSparedTls() throws Exception {
        certify("genpkey -algorithm ed25519 -out key.pem");

        try (Server server = Servers.start(folder, flags("--mqtt-port", "0", "--plain", "mqtt"))) {
            MosquittoPub.publish(server.mqttAddress().getPort(), "-i", "meter", "-t", "meter", "-m", "1");

            await().until(() -> server.weir().status().totals().quarantined() == 1);
        }
    }

    private static SSLSocket handshake(SSLContext trusting, int port) throws IOException {
        var socket = (SSLSocket) trusting.getSocketFactory().createSocket("127.0.0.1", port);
        socket.startHandshake();
        return socket;
    }

    @Test
    void theWrongKeyIsNamedAtStart() throws Exception {
        certify("genpkey -algorithm ed25519 -out key.pem");

        openssl("genpkey -algorithm ed25519 -out key.pem");
        Servers.failToServe(folder, flags()).assertFailed(2, "key.pem is not that of the first certificate");
        openssl("genpkey -algorithm ed25519 -aes256 -pass pass:secret -out key.pem");
        Servers.failToServe(folder, flags()).assertFailed(2, "key.pem", "not encrypted");
        Servers.failToServe(folder, "--tls-cert", folder.resolve("cert.pem")).assertFailed(2, "--tls-key");
    }

    private Object[] flags(String... more) {
        return Stream.concat(
                        Stream.of("--tls-cert", folder.resolve("cert.pem"), "--tls-key", folder.resolve("key.pem")),
                        Stream.of(more))
                .toArray();
    }

    /** Returns a client's context that trusts the new certificate. */
    private SSLContext certify(String makeKey) throws Exception {
        openssl(makeKey);
        openssl("req -x509 -key key.pem -out cert.pem -days 2 -subj /CN=weir -addext subjectAltName=IP:127.0.0.1");
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(folder.resolve("cert.pem"))) {
            trusted.setCertificateEntry(
                    "weir", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers.getTrustManagers(), null);
        return context;
    }

    private void openssl(String arguments) throws Exception {
        var command = new ArrayList<>(List.of(arguments.split(" ")));
        command.add(
                0, Prerequisite.program("openssl", "the PEM suite", "openssl").toString());
        Process openssl = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
        assertThat(openssl.waitFor()).as(output).isZero();
    }
}
