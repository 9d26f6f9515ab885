package dev.weir.client.device;

import static dev.weir.client.device.ScriptedServer.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.client.device.ScriptedServer.Data;
import dev.weir.client.device.ScriptedServer.Sent;
import dev.weir.client.device.wire.Answer;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceClientTest {
    private static final long AN_HOUR_MS = 3_600_000;
    private static final int BEYOND_SOCKET_BUFFERS = 12 * 1024 * 1024;

    @TempDir
    Path folder;

    private ScriptedServer server;
    private DeviceClientBuilder builder;
    private DeviceClient client;

    @BeforeEach
    void startServer() throws IOException {
        server = new ScriptedServer(new ServerSocket());
        builder = server.client(folder).noClock();
    }

    @AfterEach
    void stop() throws IOException {
        if (client != null) {
            client.close();
        }
        server.close();
    }

    @Test
    void aReadingIsHandledOnlyOnItsAcknowledgement() throws Exception {
        client = builder.secret("hush")
                .mediaType("text/plain")
                .clock(() -> Instant.ofEpochMilli(5_000))
                .open();
        assertThat(server.accept()).asString(UTF_8).isEqualTo("\1\10meter-17\4hush\12text/plain");
        server.answer(new Answer.Welcome(0, 16));
        long sequence = client.send("21.5".getBytes(UTF_8));

        Data data = server.expectData();
        assertThat(data.readings()).containsExactly(new Sent(sequence, 5_000, "21.5"));
        assertThat(client.awaitDelivered(Duration.ZERO)).isFalse();

        server.answer(new Answer.Ack(data.number(), 0));
        assertThat(client.awaitDelivered(PATIENCE)).isTrue();
        assertThat(client.status()).isEqualTo(new DeviceStatus(true, 0, 0, false, Optional.empty()));
    }

    @Test
    void afterARestartOnlyTheUnacknowledgedGoAgainWithTheirOwnTimes() throws Exception {
        client = builder.open();
        server.welcome();
        send("a");
        server.acknowledge(0);
        long second = client.send("b".getBytes(UTF_8), Instant.ofEpochMilli(7));
        server.expectData();
        client.close();

        client = builder.open();
        Sent third = send("c");
        server.welcome();

        assertThat(server.acknowledge(0)).containsExactly(new Sent(second, 7, "b"), third);
        assertThat(third.sequence()).isEqualTo(second + 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut", "silence", "another frame's ack", "corrupt"})
    void aFrameWithoutItsAcknowledgementGoesAgain(String trouble) throws Exception {
        client = builder.answerTimeout(trouble.equals("silence") ? Duration.ofSeconds(1) : PATIENCE)
                .open();
        Sent reading = send("a");
        server.welcome();
        Data data = server.expectData();
        switch (trouble) {
            case "another frame's ack" -> server.answer(new Answer.Ack(data.number() + 1, 0));
            case "corrupt" -> server.answer(new Answer.Refusal(Answer.Code.CORRUPT, "wrong checksum"));
            case "silence" -> server.expectHangUp();
            default -> {}
        }

        server.welcome();

        assertThat(client.status().problem()).isPresent();
        assertThat(client.status().refused()).isFalse();
        assertThat(server.acknowledge(0)).containsExactly(reading);
        await().until(() -> client.status().problem().isEmpty());
    }

    @Test
    void aBusyServerIsAskedAgain() throws Exception {
        client = builder.open();
        Sent reading = send("a");
        server.accept();
        server.answer(new Answer.Busy(0, 5));
        server.welcome();
        server.answer(new Answer.Busy(server.expectData().number(), 5));

        assertThat(server.acknowledge(5)).containsExactly(reading);
        Sent next = send("b");
        assertThat(server.acknowledge(0)).containsExactly(next);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whileAskedToWaitItOnlyPings(boolean busy) throws Exception {
        client = builder.pingInterval(Duration.ofMillis(20)).open();
        send("a");
        server.welcome();
        int number = server.expectData().number();
        send("b");

        server.answer(busy ? new Answer.Busy(number, AN_HOUR_MS) : new Answer.Ack(number, AN_HOUR_MS));

        server.answerPing();
        server.answerPing();
        assertThat(client.status().pending()).isEqualTo(busy ? 2 : 1);
    }

    @Test
    void anIdleClientPings() throws Exception {
        client = builder.pingInterval(Duration.ofMillis(20)).open();
        server.welcome();

        server.answerPing();
        server.answerPing();

        assertThat(client.status().connected()).isTrue();
    }

    @Test
    void aRefusalReachesTheCallerAndTheReadingsOutlastIt() throws Exception {
        client = builder.open();
        Sent reading = send("a");
        server.accept();
        server.answer(new Answer.Refusal(Answer.Code.NOT_ALLOWED, "the device is disabled"));

        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(() -> client.awaitDelivered(PATIENCE))
                .withMessageContaining("the device is disabled")
                .matches(refusal -> refusal.code() == Answer.Code.NOT_ALLOWED);
        assertThat(client.status())
                .isEqualTo(new DeviceStatus(false, 1, 0, true, Optional.of("NOT_ALLOWED: the device is disabled")));

        server.welcome();
        assertThat(server.acknowledge(0)).containsExactly(reading);
        await().until(() -> !client.status().refused());
    }

    @Test
    void aReadingThatTheServerFindsTooLargeIsSetAsideAndTheRestGoOn() throws Exception {
        client = builder.open();
        List<Sent> small = new ArrayList<>(List.of(send("a"), send("b")));
        Sent large = send("x".repeat(500));
        small.add(send("c"));
        server.welcome();

        List<Sent> stored = new ArrayList<>();
        while (stored.size() < small.size()) {
            Data data = server.expectData();
            if (data.readings().contains(large)) {
                server.answer(new Answer.Refusal(Answer.Code.TOO_LARGE, "over 100 bytes"));
                server.welcome();
            } else {
                server.answer(new Answer.Ack(data.number(), 0));
                stored.addAll(data.readings());
            }
        }

        assertThat(stored).isEqualTo(small);
        assertThat(client.awaitDelivered(PATIENCE)).isTrue();
        assertThat(client.status().tooLarge()).isEqualTo(1);
        assertThat(folder.resolve("too-large/" + large.sequence() + "-0")).hasContent(large.payload());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> send(large.payload()))
                .withMessageContaining("the server found 500");
    }

    @Test
    void aRefusalIsHeardEvenWhenTheServerClosesInTheMiddleOfTheFrame() throws Exception {
        client = builder.maxPayloadBytes(BEYOND_SOCKET_BUFFERS).open();
        client.send(new byte[BEYOND_SOCKET_BUFFERS]);
        Sent next = send("a");
        server.welcome();
        server.expectHead(2);
        server.answer(new Answer.Refusal(Answer.Code.TOO_LARGE, "over 4 MiB"));

        server.welcome();

        assertThat(client.status().tooLarge()).isEqualTo(1);
        assertThat(server.acknowledge(0)).containsExactly(next);
    }

    @Test
    void aLargeBacklogGoesInOrderInBoundedFrames() throws Exception {
        client = builder.open();
        List<Sent> backlog = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            backlog.add(send(Integer.toString(i).repeat(20_000)));
        }
        server.welcome();

        assertThat(server.acknowledge(0)).isEqualTo(backlog.subList(0, 3));
        assertThat(server.acknowledge(0)).isEqualTo(backlog.subList(3, 6));
        assertThat(server.acknowledge(0)).isEqualTo(backlog.subList(6, 8));
    }

    @Test
    void closingDoesNotWaitForAServerThatHasStoppedReading() throws Exception {
        client = builder.maxPayloadBytes(BEYOND_SOCKET_BUFFERS)
                .answerTimeout(Duration.ofHours(1))
                .open();
        client.send(new byte[BEYOND_SOCKET_BUFFERS]);
        server.welcome();
        server.expectHead(2);

        client.close();

        await().until(() -> !client.status().connected());
        assertThat(client.awaitDelivered(Duration.ofHours(1))).isFalse();
        assertThatThrownBy(() -> send("a")).hasMessage("the client is closed");
        client = builder.open();
        assertThat(client.status().pending()).isEqualTo(1);
    }

    @Test
    void aPayloadThatCouldNeverFitIsRefusedAtOnce() throws Exception {
        client = builder.capacityBytes(1024).open();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> client.send(new byte[996]))
                .withMessageContaining("limit is 995");
        client.send(new byte[995]);
        assertThatThrownBy(() -> send("a")).isInstanceOf(OutboxFullException.class);
    }

    @Test
    void aWrongSettingIsNamedAndASecretIsNot() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DeviceClient.builder("127.0.0.1", 1, "", folder))
                .withMessageContaining("device id");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.secret("hush".repeat(64)))
                .withMessage("the secret takes 256 bytes; at most 255 fit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.pingInterval(Duration.ZERO))
                .withMessageContaining("ping interval");
    }

    private Sent send(String payload) throws IOException {
        return new Sent(client.send(payload.getBytes(UTF_8)), 0, payload);
    }
}
