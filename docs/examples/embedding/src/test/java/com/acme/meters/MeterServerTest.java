package com.acme.meters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeterServerTest {
    private static final String FRAME = "meter-17,42,1772359198000,1204500*e943da12";

    private HikariDataSource pool;
    private MeterServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        pool = MeterServer.sqlite(folder.resolve("meters.db"));
        server = new MeterServer(pool, 0);
        server.weir().devices().save(DeviceId.of("meter-17"), device -> device.withSecret("s3cret"));
    }

    @AfterEach
    void stop() {
        server.close();
        pool.close();
    }

    @Test
    void aFrameThatIsSentAgainAfterARestartIsAcknowledgedTwiceAndStoredOnce() throws Exception {
        assertThat(post(FRAME, "s3cret")).isEqualTo("200 OK");
        server.close();
        server = new MeterServer(pool, 0);
        assertThat(post(FRAME + "\r\n", "s3cret")).isEqualTo("200 OK");

        assertThat(stored()).containsExactly(Payload.json("{\"wh\":1204500}"));
        assertThat(server.weir().status().totals().duplicates()).isEqualTo(1);
    }

    @Test
    void whatIsNotAcknowledgedIsToldWhyAndNotStored() throws Exception {
        assertThat(post(FRAME.replace("1204", "1205"), "s3cret")).isEqualTo("400 the checksum is wrong");
        assertThat(post("hello", "s3cret")).startsWith("400 send METER,");
        assertThat(post(FRAME.repeat(9), "s3cret")).startsWith("413");
        assertThat(post(FRAME, "guess")).startsWith("403");
        assertThat(stored()).isEmpty();

        server.weir().close();
        assertThat(post(FRAME, "s3cret")).isEqualTo("503 the server is not receiving");
    }

    @Test
    void closingEndsWeirsThreadsAndLeavesOurPoolOpen() throws Exception {
        assertThat(threadNames()).contains("weir-stage");

        server.close();

        assertThat(threadNames()).noneMatch(name -> name.startsWith("weir-"));
        try (Connection connection = pool.getConnection()) {
            assertThat(connection.isValid(1)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"io.undertow.Undertow", "io.netty.channel.Channel", "ch.qos.logback.classic.Logger"})
    void weirBringsNoTransportAndNoLoggingBackEnd(String className) {
        assertThatThrownBy(() -> Class.forName(className)).isInstanceOf(ClassNotFoundException.class);
    }

    private String post(String frame, String secret) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.uploadUrl())
                .header("Meter-Secret", secret)
                .POST(HttpRequest.BodyPublishers.ofString(frame))
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body().strip();
    }

    private List<Payload> stored() {
        server.weir().settle();
        return server.weir().feeds().read(FeedQuery.fromStart(FeedName.READINGS)).entries().stream()
                .map(entry -> ((Content.OfReading) entry.content()).message().payload())
                .toList();
    }

    private static List<String> threadNames() {
        return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList();
    }
}
