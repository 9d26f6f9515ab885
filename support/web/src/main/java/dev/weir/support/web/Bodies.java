package dev.weir.support.web;

import dev.weir.domain.internal.Text;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads request bodies without holding a thread, within one memory budget. */
public final class Bodies {
    /** The limit of a body that carries data, before and after inflating. */
    public static final int MAX_BYTES = 4 * 1024 * 1024;

    /** A refused body is read and dropped up to here, because most clients see no answer until they have sent it all. */
    public static final long MAX_DISCARDED_BYTES = 4L * MAX_BYTES;

    // Hashing and parsing more than this would hold up the I/O thread's other connections.
    private static final int MAX_INLINE_BYTES = 32 * 1024;
    private static final int DECODING_THREADS = 2;
    private static final int DECODING_QUEUE = 16_384;

    private final Budget budget;
    private final WorkPool decoders;

    public Bodies(String threadName, long maxBufferedBytes) {
        this.budget = new Budget(maxBufferedBytes);
        this.decoders = new WorkPool(threadName, DECODING_THREADS, DECODING_QUEUE);
    }

    /**
     * Answers the call with what {@code use} makes of its body. That must not block, and an {@link
     * IllegalArgumentException} that it throws is a 400.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future becomes the answer.
    public void read(Call call, int maxBytes, Function<Body, CompletableFuture<Reply>> use) {
        Request request = call.request();
        boolean gzipped = isGzipped(request);
        Budget.Share memory = budget.newShare();
        call.onEnd(memory::close);
        Supplier<Problem> tooLarge = () -> Problem.tooLarge("the body is over the limit of " + maxBytes + " bytes");
        BodyReader.read(call, maxBytes, tooLarge, held -> Body.hold(memory, held), sent -> {
            List<String> trailer = request.exchange().trailers(ContentDigest.HEADER);
            if (!gzipped && sent.length <= MAX_INLINE_BYTES) {
                call.answer(use.apply(new Body(request, verified(request, trailer, sent), memory)));
                return;
            }
            Body.hold(memory, sent.length);
            Supplier<CompletableFuture<Reply>> decode = () -> {
                byte[] content = gzipped
                        ? Gzip.inflate(verified(request, trailer, sent), maxBytes)
                        : verified(request, trailer, sent);
                Body.hold(memory, content.length);
                return use.apply(new Body(request, content, memory));
            };
            call.when(CompletableFuture.supplyAsync(() -> Problem.checkingInput(decode), decoders), call::answer);
        });
    }

    private static boolean isGzipped(Request request) {
        String coding = Objects.requireNonNullElse(request.header(Headers.CONTENT_ENCODING), "");
        return switch (coding.toLowerCase(Locale.ROOT)) {
            case "", "identity" -> false;
            case "gzip", "x-gzip" -> true;
            default ->
                throw new Problem(
                                HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                                "the Content-Encoding " + Text.quote(coding) + " is not supported: use gzip or none")
                        .with(Headers.ACCEPT_ENCODING, "gzip");
        };
    }

    private static byte[] verified(Request request, List<String> trailer, byte[] body) {
        verify(request.headers(ContentDigest.HEADER), body);
        verify(trailer, body);
        return body;
    }

    private static void verify(List<String> digests, byte[] body) {
        if (!digests.isEmpty()) {
            ContentDigest.verify(String.join(",", digests), body);
        }
    }
}
