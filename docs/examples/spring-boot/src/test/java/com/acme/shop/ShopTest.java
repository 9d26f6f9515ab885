package com.acme.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.adapters.spring.WeirListeners;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;
import java.util.List;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "spring.datasource.url=jdbc:sqlite:target/${random.uuid}.db?journal_mode=WAL&transaction_mode=IMMEDIATE&busy_timeout=10000",
            "spring.security.user.password=pw",
            "server.address=127.0.0.1",
            "weir.mqtt.port=0",
            "METERS_SECRET=" + ShopTest.SECRET
        })
class ShopTest {

    static final String SECRET = "0123456789abcdef";

    @Autowired
    WeirListeners listeners;

    @Autowired
    JdbcClient jdbc;

    @Autowired
    Orders orders;

    @Autowired
    TransactionTemplate transaction;

    @Value("http://127.0.0.1:${local.server.port}")
    URI server;

    @Test
    void theShopsTableGetsEachValidReadingOnce() throws Exception {
        var login = new MqttConnectOptions();
        login.setUserName("meters");
        login.setPassword(SECRET.toCharArray());
        String address = "tcp://127.0.0.1:" + listeners.address("mqtt").getPort();
        try (var client = new MqttClient(address, "gateway", new MemoryPersistence())) {
            client.connect(login);
            client.publish("meters", reading("17", 15).replace("kwh", "volts").getBytes(UTF_8), 1, false);
            for (int hour : new int[] {10, 10, 11}) {
                client.publish("meters", reading("17", hour).getBytes(UTF_8), 1, false);
            }
            client.disconnect();
        }

        await().untilAsserted(() -> assertThat(kwh("meters/17")).containsExactly(10.5, 11.5));
    }

    @Test
    void aGatewayPostsWithItsSecretAndNoLogin() throws Exception {
        HttpRequest.Builder post = request("/weir/sources/meters").POST(BodyPublishers.ofString(reading("18", 12)));

        assertThat(send(post).statusCode()).isEqualTo(401);
        send(post.header("Authorization", "Bearer " + SECRET));
        await().untilAsserted(() -> assertThat(kwh("meters/18")).containsExactly(12.5));
    }

    @Test
    void billingSeesAnOrderOnlyIfItWasCommitted() throws Exception {
        transaction.executeWithoutResult(status -> {
            orders.place("cancelled");
            status.setRollbackOnly();
        });
        String order = orders.place("19");

        HttpRequest.Builder poll = request("/weir/feeds/orders?timeout=30000");
        assertThat(send(poll).statusCode()).isEqualTo(401);
        poll.header("Authorization", "Basic " + Base64.getEncoder().encodeToString("billing:pw".getBytes(UTF_8)));
        assertThat(send(poll).body()).contains(order).doesNotContain("cancelled");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.flywaydb.core.Flyway",
                "io.undertow.Undertow",
                "io.micrometer.prometheusmetrics.PrometheusConfig"
            })
    void weirBringsNothingThatBootWouldSetUpUnasked(String type) {
        assertThat(ClassUtils.isPresent(type, null)).isFalse();
    }

    private static String reading(String meter, int hour) {
        return "{\"meter\": \"%s\", \"time\": \"2026-03-01T%d:00:00Z\", \"kwh\": %d.5}".formatted(meter, hour, hour);
    }

    private List<Double> kwh(String meter) {
        return jdbc.sql("select kwh from consumption where meter = ? order by measured_at")
                .param(meter)
                .query(Double.class)
                .list();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(server.resolve(path));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HttpClient.newHttpClient().send(request.build(), BodyHandlers.ofString());
    }
}
