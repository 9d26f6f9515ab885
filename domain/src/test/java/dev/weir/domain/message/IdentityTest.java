package dev.weir.domain.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class IdentityTest {
    private static final DeviceId METER = DeviceId.of("meter-17");
    private static final Payload KWH = Payload.json("{\"kwh\":1}");

    /** Stored readings carry these. If the recipe changes, their resends are stored again. */
    @Test
    void theFingerprintRecipeNeverChanges() {
        assertThat(hex(Message.timed(METER, "42", 1, KWH))).isEqualTo("6a0dcc6be3d03e89ea1c577b6bab0735");
        assertThat(hex(Message.keyed(METER, "42", KWH))).isEqualTo("f615f1ce8e82486f851f9928d599b2e7");
        assertThat(hex(Message.keyed(METER, "é", Payload.json("")))).isEqualTo("518a46b7b3dff95ea9e4107a5fc52eaa");
    }

    @Test
    void timedMessagesAreTheSameOnlyIfDeviceTimeIdAndPayloadAllMatch() {
        Identity identity = Message.timed(METER, "0", 1000, KWH).identity();

        assertThat(Message.timed(METER, "0", 1000, Payload.json("{\"kwh\":1}")).identity())
                .isEqualTo(identity);
        assertThat(List.of(
                        Message.timed(DeviceId.of("Meter-17"), "0", 1000, KWH),
                        Message.timed(METER, "1", 1000, KWH),
                        Message.timed(METER, "0", 1001, KWH),
                        Message.timed(METER, "0", 1000, Payload.json("{\"kwh\":2}")),
                        Message.keyed(METER, "0", KWH).withDeviceTime(1000)))
                .extracting(Message::identity)
                .doesNotContain(identity);
    }

    @Property(seed = "1", tries = 100)
    void aKeyedRetryMayCarryAnyTime(@ForAll long retryMs) {
        Message first = Message.keyed(METER, "key", KWH);

        assertThat(first.withDeviceTime(retryMs).identity()).isEqualTo(first.identity());
    }

    @Test
    void aKeyUsedAgainForAnotherPayloadIsAnotherMessage() {
        assertThat(Message.keyed(METER, "key", KWH).identity())
                .isNotEqualTo(Message.keyed(METER, "key", Payload.json("2")).identity());
    }

    @Property(seed = "1", tries = 100)
    void itMattersWhereTheIdEndsAndThePayloadBegins(@ForAll @AlphaChars @StringLength(min = 1, max = 20) String text) {
        assertThat(IntStream.rangeClosed(0, text.length())
                        .mapToObj(
                                cut -> Message.keyed(METER, text.substring(0, cut), Payload.json(text.substring(cut))))
                        .map(Message::identity))
                .doesNotHaveDuplicates();
    }

    @Test
    void theMediaTypeTheDecodingAndTheAttributesAreNoPartOfTheIdentity() {
        Message relabelled = Message.timed(METER, "0", 1000, Payload.of("text/plain", KWH.bytes()))
                .decodedAs(Payload.json("{\"wh\":1000}"))
                .withAttributes(new Attributes(Map.of("site", "north")))
                .withDefect("odd");

        assertThat(relabelled.identity())
                .isEqualTo(Message.timed(METER, "0", 1000, KWH).identity());
    }

    @Property(seed = "1", tries = 300)
    void fingerprintsSortAsTheirStoredBytesDo(@ForAll long a, @ForAll long b, @ForAll long c) {
        var one = new Fingerprint(a, b);

        assertThat(Fingerprint.fromBytes(one.toBytes())).isEqualTo(one);
        for (Fingerprint other : List.of(new Fingerprint(a, c), new Fingerprint(c, b))) {
            assertThat(Integer.signum(one.compareTo(other)))
                    .isEqualTo(Integer.signum(Arrays.compareUnsigned(one.toBytes(), other.toBytes())));
        }
    }

    private static String hex(Message message) {
        return HexFormat.of().formatHex(message.fingerprint().toBytes());
    }
}
