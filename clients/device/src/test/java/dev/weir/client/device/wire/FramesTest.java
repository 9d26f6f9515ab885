package dev.weir.client.device.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static final HexFormat HEX = HexFormat.of();

    @Test
    void aHelloCountsItsTextsInBytes() {
        assertThat(Frames.hello("é1", "", "a/b"))
                .isEqualTo(ServerFrames.frame(1, HEX.parseHex("01" + "03c3a931" + "00" + "03612f62")));
    }

    @Test
    void aPingIsEmpty() {
        assertThat(Frames.ping()).isEqualTo(ServerFrames.frame(3, new byte[0]));
    }

    @Test
    void aDataFrameIsWrittenWhereTheBufferStands() {
        ByteBuffer out = ByteBuffer.allocate(3 + Frames.DATA_OVERHEAD_BYTES + 2 * Frames.RECORD_OVERHEAD_BYTES + 1)
                .position(3);

        int start = Frames.beginData(out, 7, 2);
        Frames.putRecord(out, -1, 0x0102, new byte[] {0x41});
        Frames.putRecord(out, 5, Frames.NO_CLOCK, new byte[0]);
        Frames.endData(out, start);

        String first = "ffffffffffffffff" + "0000000000000102" + "00000001" + "41";
        String second = "0000000000000005" + "0000000000000000" + "00000000";
        assertThat(Arrays.copyOfRange(out.array(), 3, out.capacity()))
                .isEqualTo(ServerFrames.frame(2, HEX.parseHex("00000007" + "0002" + first + second)));
    }

    @Test
    void frameNumbersWrapPastZero() {
        assertThat(Frames.nextNumber(0xFFFFFFFF)).isEqualTo(1);
    }
}
