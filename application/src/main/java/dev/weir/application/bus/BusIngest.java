package dev.weir.application.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.bus.Frames;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.Via;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The service that takes readings. Each outcome is a reply and not a NACK, which a Majordomo client would never
 * receive. A reading has the identity that it would have over HTTP.
 */
public final class BusIngest {
    public static final String SERVICE = "weir.ingest";
    public static final int INSTANCES = 1_024;

    private static final int DEVICE = 0;
    private static final int KEY = 1;
    private static final int TIME = 2;
    private static final int MEDIA_TYPE = 3;
    private static final int PAYLOAD = 4;
    private static final int SECRET = 5;

    private final Reception reception;

    private final TimeSource clock;

    public BusIngest(Reception reception, TimeSource clock) {
        this.clock = clock;
        this.reception = reception;
    }

    public CompletableFuture<Frames> handle(Frames request) {
        Message message;
        try {
            message = read(request);
        } catch (IllegalArgumentException e) {
            return CompletableFuture.completedFuture(reply(400, Duration.ZERO, String.valueOf(e.getMessage())));
        }
        Sender sender = Sender.of(message.device(), request.count() > SECRET ? request.text(SECRET) : "")
                .via(Via.BUS);
        return reception.receive(sender, List.of(message)).thenApply(BusIngest::reply);
    }

    private Message read(Frames request) {
        if (request.count() <= PAYLOAD || request.count() > SECRET + 1) {
            throw new IllegalArgumentException("the request has " + request.count()
                    + " frames; it needs device, key, device time, media type, payload, and may add a secret");
        }
        DeviceId device = DeviceId.of(exactText(request, DEVICE, "the device id"));
        String key = exactText(request, KEY, "the key");
        String time = request.text(TIME).strip();
        Payload payload = Payload.sharing(request.text(MEDIA_TYPE).strip(), request.bytes(PAYLOAD));
        return Message.of(
                device,
                key,
                time.isEmpty() ? null : DeviceTime.parse("the device time", time, clock.wallMs()),
                payload);
    }

    /** Lenient decoding could map two different ids to the same text. */
    private static String exactText(Frames request, int frame, String what) {
        String text = request.text(frame);
        if (!Arrays.equals(text.getBytes(UTF_8), request.bytes(frame))) {
            throw new IllegalArgumentException(what + " is not UTF-8");
        }
        return text;
    }

    private static Frames reply(Receipt receipt) {
        String text = receipt instanceof Receipt.Refused refused
                ? refused.text()
                : receipt instanceof Receipt.Busy busy ? busy.cause().text() : "";
        return reply(receipt.status(), receipt.delay(), text);
    }

    private static Frames reply(int status, Duration wait, String text) {
        return Frames.ofText(Integer.toString(status), Long.toString(wait.toMillis()), text);
    }
}
