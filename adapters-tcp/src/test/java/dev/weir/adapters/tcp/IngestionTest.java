package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.data;
import static dev.weir.adapters.tcp.Frames.hello;
import static dev.weir.adapters.tcp.Frames.numbered;
import static dev.weir.adapters.tcp.Frames.record;
import static dev.weir.adapters.tcp.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestionTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void helloIsWelcomedWithTheServersTimeAndWindow() throws IOException {
        Peer device = rig.start().connect().send(hello("meter"), Frames.PING);

        assertThat(device.answers(2)).containsExactly("WELCOME " + ManualClock.START_MS + " 64", "PONG");
    }

    @Test
    void aRecordWithAClockIsTimedAndOneWithoutIsKeyed() throws IOException {
        Peer device = rig.start().device("meter").send(data(-1, record(-1, 5, "1"), record(7, 0, "2")));

        assertThat(device.answer()).isEqualTo("ACK 4294967295 0");
        assertThat(rig.stored())
                .containsExactly(
                        Message.timed(DeviceId.of("meter"), "18446744073709551615", 5, Payload.json("1")),
                        Message.keyed(DeviceId.of("meter"), "7", Payload.json("2")));
    }

    @Test
    void nothingIsAcknowledgedBeforeTheCommit() throws IOException {
        Peer device = rig.start().device("meter");
        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            device.send(numbered(1), Frames.PING);
            commit.awaitCall();

            assertThat(rig.device("other").send(Frames.PING).answer()).isEqualTo("PONG");
            assertThat(device.hasUnread()).isFalse();
        }
        assertThat(device.answers(2)).containsExactly("ACK 1 0", "PONG");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedOrUnknownCommitIsNotAcknowledgedAndTheResendIsStoredOnce(boolean committed) throws IOException {
        Peer device = rig.start(server -> server.maxHold(Duration.ZERO)).device("meter");
        rig.storage.once("staging.append", committed ? Fault.LOSE_ANSWER : Fault.FAIL);

        assertThat(device.send(numbered(1)).answer()).startsWith("BUSY 1 ");

        eventually().until(() -> device.send(numbered(1)).answer().startsWith("ACK 1 "));
        assertThat(rig.stored()).hasSize(1);
    }

    @Test
    void acknowledgementsStopWhenTheStagingWriterDies() throws IOException {
        Peer device = rig.start(server -> server.maxHold(Duration.ZERO)).device("meter");
        rig.storage.always("staging.append", call -> {
            throw new AssertionError("the writer dies");
        });

        assertThat(device.send(numbered(1)).answer()).startsWith("BUSY 1 ");
        assertThat(device.send(numbered(2)).answer()).startsWith("BUSY 2 ");
        eventually().until(() -> !rig.weir.health().isHealthy());
    }

    @Test
    void oneFrameThreeTimesOverTwoConnectionsIsThreeAcksAndOneReading() throws IOException {
        Peer first = rig.start().device("meter").send(numbered(1), numbered(1));
        Peer second = rig.device("meter").send(numbered(1));

        assertThat(first.answers(2)).containsExactly("ACK 1 0", "ACK 1 0");
        assertThat(second.answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1_000})
    void aSequenceThatRestartsAtARebootHidesNoReading(long timeMs) throws IOException {
        rig.start();
        for (String payload : List.of("A", "B", "A")) {
            assertThat(rig.device("meter")
                            .send(data(1, record(0, timeMs, payload)))
                            .answer())
                    .isEqualTo("ACK 1 0");
        }

        assertThat(rig.storedPayloads()).containsExactly("A", "B");
    }

    @Test
    void twoEventsInOneMillisecondAreTwoReadings() throws IOException {
        Peer device = rig.start().device("door").send(data(1, record(1, 9, "open"), record(2, 9, "open")));

        assertThat(device.answer()).isEqualTo("ACK 1 0");
        assertThat(rig.storedPayloads()).containsExactly("open", "open");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 1_000})
    void framesGiveTheSameReadingsAndAcksHoweverTheyAreSplit(int bytesPerWrite) throws IOException {
        Peer device = rig.start().device("meter");
        int frameBytes = numbered(1).length;
        byte[] frames = numbered(1, 3);

        for (int sent = 0; sent < frames.length; ) {
            int end = Math.min(sent + bytesPerWrite, frames.length);
            device.send(Arrays.copyOfRange(frames, sent, end));
            sent = end;
            eventually().until(() -> rig.server.stats().bufferedBytes() >= end % frameBytes);
        }

        assertThat(device.answers(3)).isEqualTo(Peer.acks(1, 3));
        assertThat(rig.stored()).extracting(Message::messageId).containsExactly("1", "2", "3");
    }

    @Test
    void aFrameWithAnyOneBitFlippedIsNeitherAcknowledgedNorStored() throws IOException {
        Peer bystander = rig.start().device("bystander");
        byte[] frame = numbered(1);

        for (int bit = 0; bit < frame.length * 8; bit++) {
            try (Peer device =
                    rig.device("meter").send(Frames.flipped(frame, bit)).endOutput()) {
                assertThat(device.answersUntilClosed())
                        .as("bit %d", bit)
                        .singleElement()
                        .asString()
                        .matches("ERROR [13] .+");
            }
        }

        assertThat(rig.framesPut()).isZero();
        assertThat(bystander.send(frame).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored()).extracting(Message::device).containsExactly(DeviceId.of("bystander"));
    }

    @Test
    void deviceTimesAreKeptHoweverWrong() throws IOException {
        long[] times = {4, 1, 3, 2, -5, 1_141_207_200_000L, 2_024_820_000_000L, Long.MAX_VALUE, Long.MIN_VALUE};
        byte[][] records =
                Arrays.stream(times).mapToObj(time -> record(1, time, "{}")).toArray(byte[][]::new);

        assertThat(rig.start().device("meter").send(data(1, records)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored().stream()
                        .mapToLong(message -> message.deviceTimeMs().orElseThrow())
                        .toArray())
                .containsExactly(times);
    }

    @Test
    void idsAreExact() throws IOException {
        List<String> ids = List.of("AAA", "aaa", "aaa ", "9007199254740993001", "9007199254740993002", "zähler/7");
        rig.start();
        for (String id : ids) {
            assertThat(rig.device(id).send(numbered(1)).answer()).isEqualTo("ACK 1 0");
        }

        assertThat(rig.stored()).extracting(message -> message.device().value()).isEqualTo(ids);
    }

    @Test
    void payloadsAreStoredExactly() throws IOException {
        byte[] all = new byte[256];
        IntStream.range(0, 256).forEach(value -> all[value] = (byte) value);
        List<byte[]> payloads = List.of("[NaN, 1e999, 9007199254740993001]".getBytes(UTF_8), all, new byte[0]);
        byte[][] records =
                payloads.stream().map(payload -> record(1, 1, payload)).toArray(byte[][]::new);

        assertThat(rig.start().device("meter").send(data(1, records)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored())
                .extracting(message -> message.payload().bytes())
                .containsExactlyElementsOf(payloads);
    }

    @Test
    void aDeviceThatIsRegisteredBetweenTwoFramesIsStoredAtOnceAndItsFirstCanBeReleased() throws IOException {
        rig.core.unknownDevices(UnknownDevicePolicy.QUARANTINE);
        Peer device = rig.start().device("meter");
        assertThat(device.send(numbered(1)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored()).isEmpty();

        rig.weir.devices().register(DeviceId.of("meter"));
        assertThat(device.send(numbered(2)).answer()).isEqualTo("ACK 2 0");
        assertThat(rig.stored()).extracting(Message::messageId).containsExactly("2");

        rig.weir.quarantine().release(DeviceId.of("meter"));
        assertThat(rig.stored()).extracting(Message::messageId).containsExactly("2", "1");
    }

    @Test
    void aDeviceThatWritesAllAtOnceAndEndsItsOutputStillGetsEachAnswerInOrder() throws IOException {
        Peer device =
                rig.start().connect().send(hello("meter"), numbered(1, 2_000)).endOutput();

        assertThat(device.answer()).startsWith("WELCOME");
        assertThat(device.answersUntilClosed()).isEqualTo(Peer.acks(1, 2_000));
        assertThat(rig.stored()).hasSize(2_000);
    }

    @Test
    void aFrameMayHaveNoRecordsOrAsManyAsItsCountCanSay() throws IOException {
        byte[][] records =
                IntStream.range(0, 65_535).mapToObj(n -> record(n, 1, "")).toArray(byte[][]::new);
        Peer device = rig.start().device("meter").send(data(1), data(2, records));

        assertThat(device.answers(2)).isEqualTo(Peer.acks(1, 2));
        assertThat(rig.stored()).hasSize(65_535);
    }
}
