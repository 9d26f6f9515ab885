package dev.weir.adapters.http;

import dev.weir.domain.text.Text;
import io.undertow.server.protocol.http.HttpAttachments;
import io.undertow.util.HeaderMap;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a request into its content: whole, verified and inflated. */
final class Bodies {
    // Hashing and parsing more than this would hold up the I/O thread's other connections.
    private static final int MAX_INLINE_BYTES = 32 * 1024;

    private final BodyBudget budget;
    private final Duration timeout;
    private final WorkPool decoders;

    Bodies(BodyBudget budget, Duration timeout, WorkPool decoders) {
        this.budget = budget;
        this.timeout = timeout;
        this.decoders = decoders;
    }

    /** Passes the content to {@code use}, which must not block. The limit holds before and after inflating. */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is composed, not dropped.
    CompletableFuture<Reply> read(Request request, int maxBytes, Function<byte[], CompletableFuture<Reply>> use) {
        boolean gzipped = isGzipped(request);
        BodyBudget.Share share = budget.newShare();
        return new BodyReader(request.exchange(), maxBytes, share, timeout)
                .read()
                .thenCompose(body -> {
                    if (!gzipped && body.length <= MAX_INLINE_BYTES) {
                        return use.apply(verified(request, body));
                    }
                    share.hold(body.length);
                    return decoders.submit(() -> {
                                verified(request, body);
                                byte[] content = gzipped ? Gzip.inflate(body, maxBytes) : body;
                                share.hold(content.length);
                                return use.apply(content);
                            })
                            .thenCompose(Function.identity());
                })
                .whenComplete((reply, failure) -> share.release());
    }

    private static boolean isGzipped(Request request) {
        String coding = Objects.requireNonNullElse(request.header(Headers.CONTENT_ENCODING), "");
        return switch (coding.toLowerCase(Locale.ROOT)) {
            case "", "identity" -> false;
            case "gzip", "x-gzip" -> true;
            default ->
                throw new Problem(
                                StatusCodes.UNSUPPORTED_MEDIA_TYPE,
                                "the Content-Encoding " + Text.quote(coding) + " is not supported: use gzip or none")
                        .with(Headers.ACCEPT_ENCODING, "gzip");
        };
    }

    private static byte[] verified(Request request, byte[] body) {
        verify(request.exchange().getRequestHeaders(), body);
        verify(request.exchange().getAttachment(HttpAttachments.REQUEST_TRAILERS), body);
        return body;
    }

    private static void verify(@Nullable HeaderMap fields, byte[] body) {
        if (fields != null && fields.contains(ContentDigest.HEADER)) {
            ContentDigest.verify(String.join(",", fields.get(ContentDigest.HEADER)), body);
        }
    }
}
