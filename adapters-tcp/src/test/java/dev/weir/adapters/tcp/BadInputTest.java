package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.data;
import static dev.weir.adapters.tcp.Frames.frame;
import static dev.weir.adapters.tcp.Frames.hello;
import static dev.weir.adapters.tcp.Frames.hex;
import static dev.weir.adapters.tcp.Frames.numbered;
import static dev.weir.adapters.tcp.Frames.record;
import static dev.weir.adapters.tcp.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.domain.message.Message;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
    @RegisterExtension
    final Rig rig = new Rig();

    static Stream<Arguments> firstFrames() {
        return Stream.of(
                arguments("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8), "ERROR 1 a frame starts with 0x57, not 0x47"),
                arguments(numbered(1), "ERROR 2 HELLO must come before DATA"),
                arguments(frame(0x01, hex("02 01 61 00 00")), "ERROR 5 this server speaks version 1, not 2"),
                arguments(frame(0x01, hex("")), "ERROR 2 the frame is too short for the version"),
                arguments(frame(0x01, hex("01 01 61 05 00")), "ERROR 2 the frame is too short for the secret"),
                arguments(frame(0x01, hex("01 01 e9 00 00")), "ERROR 2 the device id is not UTF-8"),
                arguments(hello(""), "ERROR 2 the device id is empty"),
                arguments(hello("x".repeat(129)), "ERROR 2 the device id has 129 bytes; the limit is 128"),
                arguments(
                        hex("57 01 00000401"),
                        "ERROR 3 the frame has 1025 bytes; until after HELLO the limit is 1024"));
    }

    static Stream<Arguments> laterFrames() {
        return Stream.of(
                arguments(Frames.flipped(numbered(2), 100), "ERROR 1 the frame's CRC does not match"),
                arguments(hello("other"), "ERROR 2 this connection has logged in already"),
                arguments(frame(0x82, new byte[8]), "ERROR 2 a device may not send frames of type 0x82"),
                arguments(frame(0x03, new byte[2]), "ERROR 2 the frame has 2 bytes after its last field"),
                arguments(
                        frame(0x02, hex("00000002 ffff")),
                        "ERROR 2 the frame is too short for the records that it counts"),
                arguments(
                        data(2, record(2, 1, "whole"), hex("0000000000000003 0000000000000001 ffffffff")),
                        "ERROR 2 the frame is too short for a record's payload"),
                arguments(hex("57 02 00400001"), "ERROR 3 the frame has 4194305 bytes; the limit is 4194304"),
                arguments(hex("57 02 ffffffff"), "ERROR 3 the frame has 4294967295 bytes; the limit is 4194304"),
                arguments(
                        data(2, record(2, 1, "small"), record(3, 1, new byte[262_145])),
                        "ERROR 3 the payload has 262145 bytes; the limit is 262144"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("firstFrames")
    void aBadFirstFrameGetsItsErrorAndDisturbsNoOtherConnection(byte[] bad, String error) throws IOException {
        Peer bystander = rig.start().device("bystander");

        assertThat(rig.connect().send(bad).answersUntilClosed()).containsExactly(error);

        assertThat(bystander.send(numbered(1)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored()).hasSize(1);
        assertThat(rig.server.stats().errors()).isOne();
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("laterFrames")
    void framesBeforeABadOneAreAnsweredAndNoneAfterItIsTaken(byte[] bad, String error) throws IOException {
        byte[] interrupted = numbered(9);
        Peer bystander = rig.start().device("bystander").send(Arrays.copyOf(interrupted, 10));

        Peer device = rig.device("meter").send(numbered(1), bad, numbered(4));

        assertThat(device.answersUntilClosed()).containsExactly("ACK 1 0", error);
        bystander.send(Arrays.copyOfRange(interrupted, 10, interrupted.length));
        assertThat(bystander.answer()).isEqualTo("ACK 9 0");
        assertThat(rig.stored()).extracting(Message::messageId).containsExactly("1", "9");
    }

    @Test
    void aFrameCutShortAtAnyByteIsNotStored() throws IOException {
        rig.start();
        byte[] whole = numbered(1);

        for (int length = 1; length < whole.length; length++) {
            Peer device = rig.device("meter").send(Arrays.copyOf(whole, length)).endOutput();
            assertThat(device.answersUntilClosed()).containsExactly("ERROR 1 the connection ended inside a frame");
        }

        assertThat(rig.stored()).isEmpty();
    }

    @Test
    void aDeviceThatVanishesDuringItsCommitIsStoredOnceWhenItResends() throws IOException {
        rig.start();
        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            Peer vanishing = rig.device("meter").send(numbered(1));
            commit.awaitCall();
            vanishing.close();
        }

        assertThat(rig.device("meter").send(numbered(1)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.stored()).hasSize(1);
        eventually().until(() -> rig.server.stats().connections() == 1);
    }
}
