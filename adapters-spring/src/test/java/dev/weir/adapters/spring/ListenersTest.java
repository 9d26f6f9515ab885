package dev.weir.adapters.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.adapters.zmq.Endpoint;
import dev.weir.adapters.zmq.ZmqBus;
import dev.weir.client.bus.BusClient;
import dev.weir.client.device.DeviceClient;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.source.Source;
import dev.weir.domain.source.SourceStatus;
import dev.weir.testkit.Prerequisite;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;

/** MQTT, TCP, sources and the bus, on the Netty that Boot manages. */
class ListenersTest {

    @TempDir
    static Path folder;

    private static Host host;

    @BeforeAll
    static void start() throws Exception {
        Path file = Files.writeString(
                folder.resolve("sources.toml"), "[pumps]\nsecret = \"pumps-secret-0123456789\"\ndevice = \"/id\"");
        host = Host.onSqlite(folder)
                .with(Host.Part.ACTUATOR)
                .with(bundle("first"))
                .with(bundle("renewed"))
                .with(
                        "weir.mqtt.port=0",
                        "weir.mqtt.ssl-bundle=first",
                        "weir.tcp.port=0",
                        "weir.bus.broker-port=0",
                        "weir.bus.publish-port=0",
                        "weir.bus.subscribe-port=0",
                        "weir.bus.publish-readings=true",
                        "weir.sources-file=" + file,
                        "weir.sources.meters.secret=meters,secret-0123456789",
                        "weir.sources.meters.topic=meters/{device}",
                        "weir.sources.meters.time=/at",
                        "weir.sources.meters.time-format=seconds")
                .start();
    }

    private static String[] bundle(String name) throws Exception {
        Path key = folder.resolve(name + ".key");
        Path certificate = folder.resolve(name + ".pem");
        var command = new ArrayList<>(
                List.of(Prerequisite.program("openssl", "the starter's TLS tests", "apt install openssl")
                        .toString()));
        command.addAll(List.of(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -addext subjectAltName=IP:127.0.0.1"
                        .split(" ")));
        command.addAll(List.of("-subj", "/CN=" + name, "-keyout", key.toString(), "-out", certificate.toString()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        String prefix = "spring.ssl.bundle.pem." + name;
        return new String[] {
            prefix + ".keystore.private-key=file:" + key,
            prefix + ".keystore.certificate=file:" + certificate,
            prefix + ".truststore.certificate=file:" + certificate
        };
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    private static int port(Host of, String protocol) {
        return of.bean(WeirListeners.class).address(protocol).getPort();
    }

    @Test
    void aSourcePublishesOverMqttWithTheBundlesCertificateAndThenWithItsRenewal() throws Exception {
        DefaultSslBundleRegistry bundles = host.bean(DefaultSslBundleRegistry.class);
        publish(bundles.getBundle("first"), "m1");
        bundles.updateBundle("first", bundles.getBundle("renewed"));
        publish(bundles.getBundle("renewed"), "m2");

        await().untilAsserted(() -> assertThat(host.subjects(FeedName.READINGS)).contains("meters/m1", "meters/m2"));
    }

    private static void publish(SslBundle trusting, String device) throws Exception {
        var login = new MqttConnectOptions();
        login.setUserName("meters");
        login.setPassword("meters,secret-0123456789".toCharArray());
        login.setSocketFactory(trusting.createSslContext().getSocketFactory());
        try (var client = new MqttClient("ssl://127.0.0.1:" + port(host, "mqtt"), device, new MemoryPersistence())) {
            client.connect(login);
            client.publish("meters/" + device, "{\"at\":1772359198}".getBytes(UTF_8), 1, false);
            client.disconnect();
        }
    }

    @Test
    void aReadingComesInOverTcpAndGoesOutOnTheBus() throws Exception {
        host.weir().devices().register(DeviceId.of("tank"));
        ZmqBus bus = host.bean(ZmqBus.class);
        var heard = new CompletableFuture<Object>();
        try (BusClient listener = BusClient.builder("127.0.0.1")
                        .broker(bus.addresses(Endpoint.BROKER).get(0))
                        .publish(bus.addresses(Endpoint.PUBLISH).get(0))
                        .subscribe(bus.addresses(Endpoint.SUBSCRIBE).get(0))
                        .open();
                DeviceClient tank = DeviceClient.builder(
                                "127.0.0.1", port(host, "native"), "tank", folder.resolve("tank"))
                        .open()) {
            listener.subscribe("readings/tank/", news -> heard.complete(news.topic()));
            listener.sync(Duration.ofSeconds(20));
            tank.send("{}".getBytes(UTF_8));

            assertThat(heard.get(20, TimeUnit.SECONDS)).isEqualTo("readings/tank/");
        }
        assertThat(host.bean(MeterRegistry.class).getMeters())
                .anyMatch(meter -> meter.getId().getName().startsWith("weir.bus"));
    }

    @Test
    void sourcesComeFromPropertiesAndFromAFile() {
        assertThat(host.weir().sources().list()).extracting(Source::name).containsExactly("meters", "pumps");
    }

    @Test
    void portsAreOpenOnlyOnLoopback() {
        assertThat(host.bean(WeirListeners.class).address("native").getAddress().isLoopbackAddress())
                .isTrue();
    }

    /** Weir's own endpoint stands in for the broker: it grants each subscription. */
    @Test
    void aSourceSubscribesToItsBrokerWithTheSubscribersBundle(@TempDir Path other) throws Exception {
        String[] tls = bundle("broker");
        int brokerPort;
        try (Host broker = Host.onSqlite(other)
                .with(tls)
                .with("weir.mqtt.port=0", "weir.mqtt.ssl-bundle=broker")
                .start()) {
            brokerPort = port(broker, "mqtt");
            broker.weir().devices().register(DeviceId.of("reader"));
            try (Host subscriber = Host.on(Host.sqlite(other.resolve("subscriber.db")))
                    .with(tls)
                    .with(
                            "weir.mqtt.subscriber-ssl-bundle=broker",
                            "weir.sources.plant.subscribe=mqtts://reader@127.0.0.1:" + brokerPort,
                            "weir.sources.plant.topic=plant/{device}")
                    .start()) {
                await().until(() ->
                        subscriber.weir().sources().status().get(0).broker() == SourceStatus.Broker.CONNECTED);
            }
        }
        assertThatThrownBy(() -> new Socket("127.0.0.1", brokerPort).close()).isInstanceOf(ConnectException.class);
    }
}
