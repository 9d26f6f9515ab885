package com.acme.meters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.weir.domain.message.Message;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.Executor;

/** Takes one frame from each request. No thread waits for the commit. */
record UploadHandler(Reception reception, Executor httpThreads) implements HttpHandler {
    private static final System.Logger LOG = System.getLogger(UploadHandler.class.getName());

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        byte[] frame = exchange.getRequestBody().readNBytes(MeterCodec.MAX_FRAME_BYTES + 1);
        if (frame.length > MeterCodec.MAX_FRAME_BYTES) {
            reply(exchange, 413, "a frame has at most " + MeterCodec.MAX_FRAME_BYTES + " bytes");
            return;
        }
        Message message;
        try {
            message = MeterCodec.decode(frame);
        } catch (IllegalArgumentException e) {
            reply(exchange, 400, String.valueOf(e.getMessage()));
            return;
        }
        String secret = requireNonNullElse(exchange.getRequestHeaders().getFirst("Meter-Secret"), "");
        // The receipt may come on one of Weir's threads, which must not wait for a socket.
        reception
                .receive(Sender.of(message.device(), secret), List.of(message))
                .thenAcceptAsync(receipt -> answer(exchange, receipt), httpThreads);
    }

    private static void answer(HttpExchange exchange, Receipt receipt) {
        if (receipt instanceof Receipt.Busy busy) {
            long seconds = busy.retryAfter().toSeconds() + 1;
            exchange.getResponseHeaders().set("Retry-After", Long.toString(seconds));
            reply(exchange, 503, busy.cause().text());
        } else if (receipt instanceof Receipt.Refused refused) {
            reply(exchange, 403, refused.text());
        } else {
            reply(exchange, 200, "OK");
        }
    }

    private static void reply(HttpExchange exchange, int status, String text) {
        byte[] body = (text + "\n").getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "the meter has gone, and will send the frame again", e);
        }
    }
}
