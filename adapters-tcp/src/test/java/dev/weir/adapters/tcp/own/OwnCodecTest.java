package dev.weir.adapters.tcp.own;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.tcp.Frames;
import dev.weir.adapters.tcp.Peer;
import dev.weir.adapters.tcp.Rig;
import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Problem;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** This package sees only what a user's code sees. */
class OwnCodecTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private void start(Codec codec) {
        rig.core.time(rig.clock);
        rig.start(
                server -> server.listen(codec, Rig.ANY_PORT).maxFrameBytes(1024).maxHold(Duration.ZERO));
    }

    private String answersTo(String lines) throws IOException {
        Peer device = rig.connect("lines").send(lines.getBytes(UTF_8)).endOutput();
        return new String(device.readToEnd(), UTF_8);
    }

    @Test
    void aUsersProtocolGetsExactlyOnceDeliveryAndPacing() throws IOException {
        start(new LineCodec());
        rig.register("slow", device -> device.withMinIntervalMs(3_000));

        assertThat(answersTo("a,1,10.5\r\nb,1,11\na,1,10.5\nslow,7,0\nslow,8,1\n"))
                .isEqualTo("OK 1\nOK 1\nOK 1\nOK 7\nWAIT 3000\n");
        assertThat(rig.storedPayloads()).containsExactly("10.5", "11", "0");
    }

    @Test
    void itsErrorsTheDomainsAndTheServersLimitsAllReachTheDevice() throws IOException {
        start(new LineCodec());
        rig.register("locked", device -> device.withSecret("secret"));

        assertThat(answersTo("a,1,1\nhello\na,2,2\n")).isEqualTo("OK 1\nERROR send DEVICE,KEY,VALUE\n");
        assertThat(answersTo(",1,1\n")).isEqualTo("ERROR the device id is empty\n");
        assertThat(answersTo("locked,1,1\n")).isEqualTo("ERROR device \"locked\" did not show its secret\n");
        assertThat(answersTo("x".repeat(1024))).isEqualTo("ERROR the frame has over 1024 bytes; the limit is 1024\n");
        assertThat(rig.storedPayloads()).containsExactly("1");
    }

    @Test
    void aBugInACodecEndsOnlyTheConnectionThatMetIt() throws IOException {
        start(new LineCodec() {
            @Override
            public Decoder newDecoder() {
                Decoder sound = super.newDecoder();
                return frame -> {
                    if (frame.get(0) == '!') {
                        throw new IllegalStateException("a planted bug");
                    }
                    return sound.decode(frame);
                };
            }
        });
        Peer bystander = rig.device("bystander");

        assertThat(answersTo("!\n")).isEmpty();

        assertThat(answersTo("a,1,1\n")).isEqualTo("OK 1\n");
        assertThat(bystander.send(Frames.numbered(1)).answer()).isEqualTo("ACK 1 0");
    }

    @Test
    void anErrorThrownByACodecDoesNotStopTheTimeOutsOfOtherConnections() throws IOException {
        start(new LineCodec() {
            @Override
            public byte[] error(Problem problem, String text, boolean loggedIn) {
                throw new NoClassDefFoundError("a library that the codec needs");
            }
        });
        Peer unfinished = rig.connect("lines").send("a,1".getBytes(UTF_8));
        Peer silent = rig.device("silent");
        rig.catchUp();

        rig.clock.advance(Duration.ofMinutes(1));
        assertThat(unfinished.readToEnd()).isEmpty();
        rig.clock.advance(Duration.ofMinutes(10));

        assertThat(silent.readToEnd()).isEmpty();
    }
}
