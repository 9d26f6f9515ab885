package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.client.device.Backoff;
import dev.weir.client.device.DeviceClient;
import dev.weir.client.device.DeviceClientBuilder;
import dev.weir.client.device.RefusedException;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The device client against the real server. Each restart falls between a commit and its acknowledgement. */
class JavaClientTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @RegisterExtension
    final Rig rig = new Rig();

    private final int port = rig.fixPort();

    @TempDir
    Path outbox;

    private void startServer() {
        rig.start(server -> server.closeTimeout(Duration.ZERO).maxHold(Duration.ZERO));
    }

    private DeviceClientBuilder client() {
        return DeviceClient.builder("127.0.0.1", port, "meter", outbox)
                .backoff(new Backoff(Duration.ofMillis(5), Duration.ofMillis(50)));
    }

    private static void send(DeviceClient client, String... payloads) throws IOException {
        for (String payload : payloads) {
            client.send(payload.getBytes(UTF_8));
        }
    }

    @Test
    void eachReadingIsStoredOnceThroughARestartOfTheServer() throws Exception {
        startServer();
        try (DeviceClient client = client().open()) {
            try (Gate commit = rig.storage.once("staging.append", new Gate())) {
                send(client, "1");
                commit.awaitCall();
                rig.server.close();
            }
            rig.weir.close();
            send(client, "2", "3");
            assertThat(client.status().pending()).isEqualTo(3);

            startServer();

            assertThat(client.awaitDelivered(PATIENCE)).isTrue();
        }
        assertThat(rig.storedPayloads()).containsExactly("1", "2", "3");
        assertThat(rig.weir.status().totals().duplicates()).isOne();
    }

    @Test
    void equalReadingsWithoutAClockAreEachStoredOnceThroughRestartsOfTheDevice() throws Exception {
        startServer();
        try (Gate commit = rig.storage.once("staging.append", new Gate());
                DeviceClient client = client().noClock().open()) {
            send(client, "open");
            commit.awaitCall();
            send(client, "open");
        }

        for (int boot = 0; boot < 2; boot++) {
            try (DeviceClient client = client().noClock().open()) {
                send(client, "open");
                assertThat(client.awaitDelivered(PATIENCE)).isTrue();
            }
        }

        assertThat(rig.storedPayloads()).containsExactly("open", "open", "open", "open");
        assertThat(rig.weir.status().totals().duplicates()).isOne();
    }

    @Test
    void aRefusedClientKeepsItsReadingsUntilItsSecretIsRight() throws Exception {
        startServer();
        rig.register("meter", device -> device.withSecret("old"));
        try (DeviceClient client = client().secret("new").open()) {
            send(client, "1");
            assertThatThrownBy(() -> client.awaitDelivered(PATIENCE))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("showed a wrong secret");

            rig.register("meter", device -> device.withSecret("new"));

            eventually().until(() -> client.status().pending() == 0);
        }
        assertThat(rig.storedPayloads()).containsExactly("1");
    }

    @Test
    void aPayloadThatTheServerFindsTooLargeDoesNotBlockTheRest() throws Exception {
        try (DeviceClient client = client().open()) {
            send(client, "1", "x".repeat(101), "3");
            rig.core.maxPayloadBytes(100);

            startServer();

            eventually().until(() -> client.status().pending() == 0);
            assertThat(client.status().tooLarge()).isOne();
        }
        assertThat(rig.storedPayloads()).containsExactly("1", "3");
    }
}
