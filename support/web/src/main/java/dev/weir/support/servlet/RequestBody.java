package dev.weir.support.servlet;

import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A body, read from the container's own stream, since the stream of a filter's wrapper may block. One of which a filter may
 * have taken a part is refused: acknowledging the rest would lose data.
 */
final class RequestBody {
    private static final int BUFFER_BYTES = 8 * 1024;

    private final @Nullable ServletInputStream in;
    private final @Nullable Problem refusal;

    private RequestBody(@Nullable ServletInputStream in, @Nullable Problem refusal) {
        this.in = in;
        this.refusal = refusal;
    }

    /** Call it on the container's thread. */
    static RequestBody of(HttpServletRequest filtered, HttpServletRequest original, ReadListener listener)
            throws IOException {
        long length = original.getContentLengthLong();
        boolean chunked = original.getHeader(Headers.TRANSFER_ENCODING) != null;
        if (length == 0 || (length < 0 && !chunked && original.getProtocol().startsWith("HTTP/1"))) {
            return new RequestBody(null, null);
        }
        ServletInputStream in = streamOf(original);
        if (in == null || in.isFinished()) {
            boolean hadBody = length > 0 || chunked || original.getContentType() != null;
            return new RequestBody(null, hadBody ? consumed(original) : null);
        }
        in.setReadListener(listener);
        if (length < 0 && !in.equals(streamOf(filtered))) {
            // Only a length would show whether the filter has read ahead.
            String why = "a filter of this server handles the body, so the request needs a Content-Length";
            return new RequestBody(in, new Problem(HttpStatus.LENGTH_REQUIRED, why));
        }
        return new RequestBody(in, null);
    }

    private static @Nullable ServletInputStream streamOf(HttpServletRequest request) throws IOException {
        try {
            return request.getInputStream();
        } catch (IllegalStateException readAsText) {
            return null;
        }
    }

    private static Problem consumed(HttpServletRequest request) {
        String type = Objects.requireNonNullElse(request.getContentType(), "").toLowerCase(Locale.ROOT);
        return type.startsWith("application/x-www-form-urlencoded") || type.startsWith("multipart/")
                ? new Problem(
                        HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                        "a filter of this server has read the body as a form: send another Content-Type")
                : new Problem(
                        HttpStatus.INTERNAL_SERVER_ERROR,
                        "a filter of this server has read the body before Weir could");
    }

    boolean exists() {
        return in != null || refusal != null;
    }

    /** Throws unless the body is as it was sent. */
    void requireIntact() {
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Lends the consumer what has arrived, and returns whether that was the end. */
    boolean read(Consumer<ByteBuffer> consumer) throws IOException {
        if (in == null || in.isFinished()) {
            return true;
        }
        byte[] buffer = new byte[BUFFER_BYTES];
        while (!in.isFinished() && in.isReady()) {
            int count = in.read(buffer);
            if (count < 0) {
                if (!in.isFinished()) {
                    throw new EOFException();
                }
            } else {
                consumer.accept(ByteBuffer.wrap(buffer, 0, count));
            }
        }
        return in.isFinished();
    }
}
