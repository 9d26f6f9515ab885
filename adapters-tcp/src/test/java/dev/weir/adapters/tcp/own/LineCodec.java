package dev.weir.adapters.tcp.own;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.adapters.tcp.codec.BadFrameException;
import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Framer;
import dev.weir.adapters.tcp.codec.Problem;
import dev.weir.adapters.tcp.codec.Request;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Sender;
import java.time.Duration;
import java.util.List;

/** Takes lines such as {@code meter-17,42,1204.5}: a device, a key that it never repeats, and a value. */
public class LineCodec implements Codec, Encoder {
    @Override
    public String name() {
        return "lines";
    }

    @Override
    public Framer newFramer() {
        return bytes -> US_ASCII.decode(bytes).toString().indexOf('\n') + 1; // 0 is Framer.UNKNOWN
    }

    @Override
    public Decoder newDecoder() {
        return frame -> {
            String[] fields = US_ASCII.decode(frame).toString().strip().split(",", 3);
            if (fields.length != 3) {
                throw new BadFrameException(Problem.MALFORMED, "send DEVICE,KEY,VALUE");
            }
            DeviceId device = DeviceId.of(fields[0]);
            Message message = Message.keyed(device, fields[1], Payload.json(fields[2]));
            return new Request.Data(Sender.of(device, ""), Long.parseLong(fields[1]), List.of(message));
        };
    }

    @Override
    public Encoder encoder() {
        return this;
    }

    @Override
    public byte[] welcome(long serverTimeMs) {
        return new byte[0]; // This protocol has no login.
    }

    @Override
    public byte[] acknowledge(long tag, Duration pause) {
        return ("OK " + tag + "\n").getBytes(US_ASCII);
    }

    @Override
    public byte[] busy(long tag, Duration retryAfter) {
        return ("WAIT " + retryAfter.toMillis() + "\n").getBytes(US_ASCII);
    }

    @Override
    public byte[] error(Problem problem, String text, boolean loggedIn) {
        return ("ERROR " + text + "\n").getBytes(US_ASCII);
    }
}
