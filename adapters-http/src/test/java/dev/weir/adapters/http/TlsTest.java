package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String PASSWORD = "for-this-test";

    /** Returns a context that shows a new certificate for the loopback address, and trusts only that. */
    private static SSLContext selfSigned(Path file) throws Exception {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair -keyalg EC -dname CN=weir -ext san=ip:127.0.0.1".split(" ")));
        command.addAll(List.of("-storepass", PASSWORD, "-keystore", file.toString()));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        assertThat(keytool.waitFor()).as(output).isZero();

        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    @Test
    void readingsArriveOverTlsAndNotWithoutIt(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        byte[] large = new byte[200_000];
        new Random(1).nextBytes(large);
        HttpClient client = HttpClient.newBuilder().sslContext(tls).build();

        try (var node = new Node(core -> core, api -> api, server -> server.tls(tls))) {
            try (Wire plain = node.connect().request("POST /devices/a/readings", new byte[2], "Weir-Time", "1")) {
                assertThatThrownBy(plain::answer).isInstanceOf(RuntimeException.class);
            }
            URI readings =
                    URI.create("https://127.0.0.1:" + node.server.address().getPort() + "/devices/a/readings");
            for (byte[] payload : List.of(large, new byte[1])) {
                HttpRequest request = HttpRequest.newBuilder(readings)
                        .header("Weir-Time", "1")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(payload))
                        .build();
                assertThat(client.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(202);
            }

            assertThat(node.stored())
                    .extracting(message -> message.payload().bytes())
                    .containsExactly(large, new byte[1]);
        }
    }
}
