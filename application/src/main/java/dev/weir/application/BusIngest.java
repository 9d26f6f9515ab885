package dev.weir.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.bus.Frames;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import dev.weir.domain.text.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The service that takes readings. Each outcome is a reply and not a NACK, which a Majordomo client would never hear. A
 * reading has the identity that it would have over HTTP.
 */
final class BusIngest {
    static final String SERVICE = "weir.ingest";
    static final int INSTANCES = 1_024;

    private static final int DEVICE = 0;
    private static final int KEY = 1;
    private static final int TIME = 2;
    private static final int MEDIA_TYPE = 3;
    private static final int PAYLOAD = 4;
    private static final int SECRET = 5;

    private final Reception reception;

    BusIngest(Reception reception) {
        this.reception = reception;
    }

    CompletableFuture<Frames> handle(Frames request) {
        Message message;
        try {
            message = read(request);
        } catch (IllegalArgumentException e) {
            return CompletableFuture.completedFuture(reply(400, Duration.ZERO, String.valueOf(e.getMessage())));
        }
        Sender sender = Sender.of(message.device(), request.count() > SECRET ? request.text(SECRET) : "");
        return reception.receive(sender, List.of(message)).thenApply(BusIngest::reply);
    }

    private static Message read(Frames request) {
        if (request.count() <= PAYLOAD || request.count() > SECRET + 1) {
            throw new IllegalArgumentException("the request has " + request.count()
                    + " frames; it needs device, key, device time, media type, payload, and may add a secret");
        }
        DeviceId device = DeviceId.of(exactText(request, DEVICE, "the device id"));
        String key = exactText(request, KEY, "the key");
        String time = request.text(TIME).strip();
        Payload payload = Payload.of(request.text(MEDIA_TYPE).strip(), request.bytes(PAYLOAD));
        if (key.isEmpty() && time.isEmpty()) {
            throw new IllegalArgumentException(
                    "a reading needs a key or a device time, so that a resend can be recognised");
        }
        if (key.isEmpty()) {
            return Message.timed(device, "", millis(time), payload);
        }
        Message keyed = Message.keyed(device, key, payload);
        return time.isEmpty() ? keyed : keyed.withDeviceTime(millis(time));
    }

    /** Lenient decoding would make two different ids one. */
    private static String exactText(Frames request, int frame, String what) {
        String text = request.text(frame);
        if (!Arrays.equals(text.getBytes(UTF_8), request.bytes(frame))) {
            throw new IllegalArgumentException(what + " is not UTF-8");
        }
        return text;
    }

    private static long millis(String time) {
        try {
            return time.indexOf(':') < 0
                    ? Long.parseLong(time)
                    : Instant.parse(time.replace(' ', 'T')).toEpochMilli();
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(
                    "the device time is " + Text.quote(time) + ": use RFC 3339, or whole milliseconds since 1970", e);
        }
    }

    private static Frames reply(Receipt receipt) {
        if (receipt instanceof Receipt.Busy busy) {
            int status = busy.cause() == Receipt.Busy.Cause.TOO_FAST ? 429 : 503;
            return reply(status, busy.retryAfter(), busy.cause().text());
        }
        if (receipt instanceof Receipt.Refused refused) {
            int status = switch (refused.reason()) {
                case WRONG_SECRET -> 401;
                case DISABLED, UNKNOWN_DEVICE -> 403;
                case TOO_LARGE -> 413;
            };
            return reply(status, Duration.ZERO, refused.text());
        }
        return reply(202, ((Receipt.Accepted) receipt).pause(), "");
    }

    private static Frames reply(int status, Duration wait, String text) {
        return Frames.ofText(Integer.toString(status), Long.toString(wait.toMillis()), text);
    }
}
