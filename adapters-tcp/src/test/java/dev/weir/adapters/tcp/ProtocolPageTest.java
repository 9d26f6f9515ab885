package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.hex;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.adapters.tcp.teltonika.TeltonikaCodec;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds the examples in the protocol page to what the server really does. */
class ProtocolPageTest {
    private static final Path PAGE = Path.of("../docs/device-protocols.md");

    @RegisterExtension
    final Rig rig = new Rig();

    private static String block(String label) throws IOException {
        Matcher block = Pattern.compile("(?s)```" + label + "\n(.+?)```").matcher(Files.readString(PAGE));
        assertThat(block.find()).as("the page has a block labelled %s", label).isTrue();
        return block.group(1);
    }

    /** Sends the lines that start with ">", and expects those that start with "<" and no more. */
    private void replay(String protocol) throws IOException {
        Peer device = rig.connect(protocol);
        for (String line : block("text " + protocol).split("\n+")) {
            byte[] bytes = hex(line.substring(1).split("#")[0]);
            if (line.startsWith(">")) {
                device.send(bytes);
            } else {
                assertThat(device.read(bytes.length)).as(line).isEqualTo(bytes);
            }
        }
        assertThat(device.endOutput().readToEnd()).isEmpty();
    }

    @Test
    void theNativeConversationIsWhatTheServerSays() throws IOException {
        rig.core.time(rig.clock);
        rig.start(server -> server.maxHold(Duration.ZERO));
        rig.register("meter-17", device -> device.withSecret("s3cret").withMinIntervalMs(2_000));

        replay(NativeCodec.NAME);

        long timeMs = Instant.parse("2026-03-01T09:59:58Z").toEpochMilli();
        assertThat(rig.stored())
                .containsExactly(
                        Message.timed(DeviceId.of("meter-17"), "42", timeMs, Payload.json("{\"kwh\":1204.5}")));
    }

    @Test
    void theTeltonikaConversationGivesTheJsonThatIsShown() throws IOException {
        rig.start();

        replay(TeltonikaCodec.NAME);

        assertThat(rig.storedPayloads()).containsExactly(block("json").replaceAll("\\s", ""));
    }

    @Test
    void theCodecThatIsShownIsTheOneThatIsTested() throws IOException {
        assertThat(Path.of("src/test/java/dev/weir/adapters/tcp/own/LineCodec.java"))
                .content(UTF_8)
                .containsIgnoringWhitespaces(block("java"));
    }
}
