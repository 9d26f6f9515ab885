package dev.weir.client.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.client.device.OutboxFormat.Slot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class OutboxFormatTest {
    private final OutboxFormat format = new OutboxFormat(42);

    @Test
    void aFileOfVersionOneStaysReadable() throws IOException {
        byte[] file = HexFormat.of()
                .parseHex("574549524f425801000000000000002a000000000000000797d6fb88"
                        + "52000000000000000700000000000003e80000000183dcefb74621a7a331"
                        + "52000000000000000800000000000007d000000002a3a6bf43a23e05ff7b7d"
                        + "48000000000000000700000000000000000000000000000000027e98ea");

        OutboxFormat.Contents contents = OutboxFormat.scan(ByteBuffer.wrap(file));

        assertThat(contents.pending()).containsExactly(new Slot(8, 58, 31));
        assertThat(contents.nextSequence()).isEqualTo(9);
        assertThat(contents.unreadableBytes()).isZero();
        Reading reading = contents.format().decode(Arrays.copyOfRange(file, 58, 89));
        assertThat(reading.deviceTimeMs).isEqualTo(2_000);
        assertThat(reading.payload).asString(UTF_8).isEqualTo("{}");
    }

    @Test
    void aWriteTornAtAnyByteCostsOnlyItself() throws IOException {
        byte[] torn = format.encode(new Reading(1, 0, new byte[40]));
        for (int kept = 1; kept < torn.length; kept++) {
            byte[] before =
                    join(format.header(0), format.encode(new Reading(0, 0, new byte[3])), Arrays.copyOf(torn, kept));
            long next = OutboxFormat.scan(ByteBuffer.wrap(before)).nextSequence();
            byte[] after = join(before, format.encode(new Reading(next, 0, new byte[60])));

            assertThat(next).isGreaterThan(1);
            assertThat(OutboxFormat.scan(ByteBuffer.wrap(after)).pending())
                    .extracting(Slot::sequence)
                    .containsExactly(0L, next);
        }
    }

    @Test
    void anotherOutboxInsideATornPayloadIsNotMistakenForRecords() throws IOException {
        OutboxFormat other = new OutboxFormat(43);
        byte[] payload = join(other.encodeMark(99), other.encode(new Reading(100, 0, new byte[1])), new byte[5]);
        byte[] file = join(
                format.header(0),
                format.encode(new Reading(0, 0, new byte[1])),
                format.encode(new Reading(1, 0, payload)));

        assertThat(OutboxFormat.scan(ByteBuffer.wrap(file, 0, file.length - 1)).pending())
                .extracting(Slot::sequence)
                .containsExactly(0L);
    }

    @Test
    void anyDamageToTheHeaderIsRefused() {
        for (int at = 0; at < OutboxFormat.HEADER_BYTES; at++) {
            byte[] flipped = format.header(7);
            flipped[at] ^= 4;
            byte[] cut = Arrays.copyOf(format.header(7), at);

            assertThatThrownBy(() -> OutboxFormat.scan(ByteBuffer.wrap(flipped)))
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> OutboxFormat.scan(ByteBuffer.wrap(cut))).isInstanceOf(IOException.class);
        }
    }

    @Test
    void theFuzzTargetHoldsForRandomInput() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 2_000; round++) {
            byte[] input = new byte[random.nextInt(60)];
            random.nextBytes(input);
            OutboxFuzzer.fuzzerTestOneInput(input);
        }
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
