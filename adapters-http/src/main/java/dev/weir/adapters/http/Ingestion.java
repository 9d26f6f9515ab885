package dev.weir.adapters.http;

import dev.weir.application.Role;
import dev.weir.application.Weir;
import dev.weir.domain.message.Message;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Makes endpoints that hand a request's messages to the core, and answer once it has. Nothing here blocks. */
final class Ingestion {
    private final Reception reception;
    private final boolean receives;
    private final Bodies bodies;

    Ingestion(Weir weir, Bodies bodies) {
        this.reception = weir.reception();
        this.receives = weir.has(Role.RECEIVE);
        this.bodies = bodies;
    }

    /** The format checks the request's head, so that a wrong one is refused before its body is read. */
    Route.Endpoint of(Function<Request, Decoder> format) {
        return request -> {
            if (!receives) {
                throw Problem.unavailable("this node does not have the receive role: send to one that has");
            }
            Decoder decoder = format.apply(request);
            String secret = Credentials.secretOf(request);
            requireLength(request);
            return bodies.read(
                    request,
                    HttpApi.MAX_BODY_BYTES,
                    body -> stage(decoder.decode(body), secret)
                            .thenApply(receipt -> Receipts.replyTo(request, receipt)));
        };
    }

    /** HTTP takes a body of no stated length for empty, and acknowledging that would lose the reading. */
    private static void requireLength(Request request) {
        if (request.header(Headers.CONTENT_LENGTH) == null
                && !"chunked".equalsIgnoreCase(request.header(Headers.TRANSFER_ENCODING))) {
            throw new Problem(StatusCodes.LENGTH_REQUIRED, "the request needs a Content-Length, or a chunked body");
        }
    }

    private CompletableFuture<Receipt> stage(List<Message> messages, String secret) {
        if (messages.size() == 1) {
            return reception.receive(Sender.of(messages.get(0).device(), secret), messages);
        }
        return new MixedBatch(reception, messages, secret).stage();
    }

    /** Turns a body into messages: all of them, or it throws. */
    @FunctionalInterface
    interface Decoder {
        List<Message> decode(byte[] body);
    }
}
