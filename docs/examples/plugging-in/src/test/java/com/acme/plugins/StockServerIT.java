package com.acme.plugins;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.JavaProcess;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This project's jar in the plugins folder of a copy of the stock server. */
class StockServerIT {
    private static final String TOKEN = "a-token-for-this-test-only";

    @TempDir
    Path home;

    @BeforeEach
    void install() throws IOException {
        Path stock = Path.of(System.getProperty("weir.home"));
        for (String file : List.of("bin/weir", "lib/weir.jar")) {
            Files.createDirectories(home.resolve(file).getParent());
            Files.copy(stock.resolve(file), home.resolve(file), COPY_ATTRIBUTES);
        }
        Path plugins = Files.createDirectory(home.resolve("plugins"));
        Files.copy(Path.of(System.getProperty("plugin.jar")), plugins.resolve("acme.jar"));
    }

    @Test
    void aGaugesFrameWaitsInOurFilesThroughAKillAndReachesTheFeedOnce() throws Exception {
        var staging = new FileStaging(home.resolve("staging"));
        byte[] frame = frame(7, 1_772_359_198_000L, 1350);
        byte[] damaged = frame.clone();
        damaged[15] ^= 1;

        try (JavaProcess server = serve("receive");
                var gauge = new Socket("127.0.0.1", Integer.parseInt(server.await("^gauge +\\S+:(\\d+)")))) {
            assertThat(server.await("^store .*")).endsWith("with com.acme.plugins.FileStagingPlugin");
            assertThat(List.of(send(gauge, frame), send(gauge, frame), send(gauge, damaged)))
                    .containsExactly('A', 'A', 'E');
            server.kill();
        }
        assertThat(staging.backlog().messages()).isEqualTo(2);

        try (JavaProcess server = serve("settle,feeds")) {
            assertThat(get(server.await("^http +(\\S+)") + "/feeds/readings?timeout=30000"))
                    .containsOnlyOnce("\"subject\":\"gauge-7\"")
                    .contains("\"data\":{\"mm\":1350}");
            assertThat(server.terminate()).isZero();
        }
        assertThat(staging.backlog().messages()).isZero();
    }

    private JavaProcess serve(String roles) {
        var command = new ProcessBuilder(home.resolve("bin/weir").toString(), "serve", "--roles", roles);
        command.command().addAll(List.of("--codec-ports=gauge=0", "--unknown-devices=register"));
        command.command().addAll(List.of("--http-port=0", "--tcp-port=off", "--teltonika-port=off"));
        command.environment().keySet().removeIf(name -> name.startsWith("WEIR_"));
        command.environment().put("WEIR_ADMIN_TOKEN", TOKEN);
        command.environment().put("ACME_STAGING", home.resolve("staging").toString());
        JavaProcess server = JavaProcess.start(command.directory(home.toFile()));
        server.await("^Weir is ready");
        return server;
    }

    private static byte[] frame(int serial, long timeMs, int levelMm) {
        ByteBuffer frame =
                ByteBuffer.allocate(20).putInt(serial).putLong(timeMs).putInt(levelMm);
        var crc = new CRC32();
        crc.update(frame.array(), 0, 16);
        return frame.putInt((int) crc.getValue()).array();
    }

    private static char send(Socket gauge, byte[] frame) throws IOException {
        gauge.setSoTimeout(30_000);
        gauge.getOutputStream().write(frame);
        return (char) gauge.getInputStream().read();
    }

    private static String get(String url) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("Authorization", "Bearer " + TOKEN)
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
