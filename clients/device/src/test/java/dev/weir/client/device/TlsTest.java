package dev.weir.client.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String PASSWORD = "only-for-a-test";

    private static SSLContext loopback;
    private static SSLContext elsewhere;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeCertificates(@TempDir Path keys) throws Exception {
        loopback = selfSigned(keys.resolve("loopback.p12"), "ip:127.0.0.1");
        elsewhere = selfSigned(keys.resolve("elsewhere.p12"), "dns:elsewhere.invalid");
    }

    @Test
    void readingsReachATrustedServer() throws Exception {
        try (ScriptedServer server = serverWith(loopback);
                DeviceClient client = server.client(folder).tls(loopback).open()) {
            client.send("{}".getBytes(UTF_8));
            server.welcome();

            assertThat(server.acknowledge(0))
                    .extracting(ScriptedServer.Sent::payload)
                    .containsExactly("{}");
            assertThat(client.awaitDelivered(ScriptedServer.PATIENCE)).isTrue();
        }
    }

    @Test
    void aTrustedCertificateForAnotherHostGetsNoHello() throws Exception {
        assertNoHello(elsewhere, elsewhere, "127.0.0.1");
    }

    @Test
    void anUntrustedCertificateGetsNoHello() throws Exception {
        assertNoHello(loopback, elsewhere, "SSLHandshakeException");
    }

    private void assertNoHello(SSLContext shown, SSLContext trusted, String problem) throws Exception {
        try (ScriptedServer server = serverWith(shown);
                DeviceClient client = server.client(folder).tls(trusted).open()) {
            assertThatThrownBy(server::accept).isInstanceOf(IOException.class);
            await().untilAsserted(() ->
                    assertThat(client.status().problem().orElse("")).contains(problem));
        }
    }

    private static ScriptedServer serverWith(SSLContext context) throws IOException {
        return new ScriptedServer(context.getServerSocketFactory().createServerSocket());
    }

    /** Returns a context that shows a new certificate and trusts only that one. */
    private static SSLContext selfSigned(Path file, String name) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -dname CN=test -storepass".split(" ")));
        command.addAll(List.of(PASSWORD, "-ext", "san=" + name, "-keystore", file.toString()));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
