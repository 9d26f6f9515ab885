package dev.weir.adapters.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.domain.message.Message;
import java.nio.ByteBuffer;

/** No stream crashes the native codec, and a DATA body that it takes can be rebuilt from its messages. */
public final class NativeFuzzer {
    private NativeFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        var codec = new NativeCodec();
        byte[] hello = Frames.hello("meter");
        Decoded.from(codec, input);
        Decoded.from(codec, hello, input);
        assertThat(Decoded.from(codec, Frames.frame(0x01, input)).frames()).isEmpty();

        byte[] sent = Frames.frame(0x02, input);
        Decoded decoded = Decoded.from(codec, hello, sent);
        assertThat(decoded.frames()).hasSize(decoded.error().isEmpty() ? 1 : 0);
        decoded.frames().forEach(frame -> {
            byte[][] records =
                    frame.getValue().stream().map(NativeFuzzer::record).toArray(byte[][]::new);
            assertThat(Frames.data(frame.getKey().intValue(), records)).isEqualTo(sent);
            assertThat(codec.newDecoder().peekTag(ByteBuffer.wrap(sent))).hasValue(frame.getKey());
        });
    }

    private static byte[] record(Message message) {
        return Frames.record(
                Long.parseUnsignedLong(message.messageId()),
                message.deviceTimeMs().orElse(0),
                message.payload().bytes());
    }
}
