package dev.weir.adapters.http;

import dev.weir.application.Role;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.Via;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.support.formats.HttpText;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Body;
import dev.weir.support.web.Call;
import dev.weir.support.web.Credentials;
import dev.weir.support.web.Headers;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Request;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes that hand a request's messages to the core, and answer once it has. Nothing here blocks. */
final class Ingestion {
    private static final String KEY = "Idempotency-Key";
    private static final String TIME = "Weir-Time";

    private final Weir weir;
    private final Bodies bodies;
    private final boolean payloadAsIdentity;

    Ingestion(Weir weir, Bodies bodies, boolean payloadAsIdentity) {
        this.weir = weir;
        this.bodies = bodies;
        this.payloadAsIdentity = payloadAsIdentity;
    }

    /** Checks the head first, so that a wrong one is refused before its body is read. */
    void reading(Call call) {
        Request request = call.request();
        DeviceId device = request.device();
        String mediaType = Objects.requireNonNullElse(request.text(Headers.CONTENT_TYPE), "");
        String key = HttpText.idempotencyKey(request.text(KEY));
        DeviceTime time = timeOf(request);
        boolean byPayload = key.isEmpty() && time == null;
        if (byPayload && !payloadAsIdentity) {
            throw Problem.badRequest(
                    "a reading needs an Idempotency-Key or a Weir-Time header, so that a resend can be recognised");
        }
        receive(call, body -> {
            Payload payload = Payload.sharing(mediaType, body.bytes());
            return List.of(byPayload ? Message.keyed(device, "", payload) : Message.of(device, key, time, payload));
        });
    }

    void events(Call call) {
        receive(call, Body::messages);
    }

    private @Nullable DeviceTime timeOf(Request request) {
        String header = request.header(TIME);
        return header == null
                ? null
                : DeviceTime.parse("Weir-Time", header, weir.time().wallMs());
    }

    private void receive(Call call, Function<Body, List<Message>> decode) {
        if (!weir.has(Role.RECEIVE)) {
            throw Problem.unavailable("this node does not have the receive role: send to one that has");
        }
        Acknowledgements.requireLength(call.request());
        String secret = Credentials.deviceSecretOf(call.request());
        bodies.read(
                call,
                Bodies.MAX_BYTES,
                body -> weir.reception()
                        .receiveAll(secret, Via.HTTP, decode.apply(body))
                        .thenApply(Acknowledgements::replyTo));
    }
}
