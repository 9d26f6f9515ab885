package dev.weir.adapters.http;

import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.StatusCodes;
import io.undertow.util.WorkerUtils;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.xnio.XnioExecutor;
import org.xnio.channels.StreamSourceChannel;

/**
 * Collects one body on its I/O thread. Memory follows the bytes that came, not the length that was announced, and a
 * body that is there at once costs neither a timer nor a part of the budget.
 */
final class BodyReader {
    private static final byte[] NOTHING = {};

    private final HttpServerExchange exchange;
    private final int maxBytes;
    private final long announcedBytes;
    private final BodyBudget.Share share;
    private final Duration timeout;
    private final CompletableFuture<byte[]> whole = new CompletableFuture<>();
    private byte[] bytes = NOTHING;
    private int size;
    private XnioExecutor.@Nullable Key deadline;

    BodyReader(HttpServerExchange exchange, int maxBytes, BodyBudget.Share share, Duration timeout) {
        this.exchange = exchange;
        this.maxBytes = maxBytes;
        this.announcedBytes = exchange.getRequestContentLength();
        this.share = share;
        this.timeout = timeout;
    }

    /** The future gets the whole body or a {@link Problem}, never a part. */
    CompletableFuture<byte[]> read() {
        if (announcedBytes > maxBytes) {
            throw tooLarge();
        }
        readFrom(exchange.getRequestChannel());
        return whole;
    }

    private void readFrom(StreamSourceChannel channel) {
        if (whole.isDone()) {
            return;
        }
        try {
            if (!takeWhatCame(channel)) {
                share.hold(bytes.length);
                awaitMore(channel);
                return;
            }
        } catch (IOException e) {
            fail(channel, cutShort());
            return;
        } catch (RuntimeException e) {
            fail(channel, e);
            return;
        }
        // Undertow also reports the end of a body whose connection it has given up.
        if (announcedBytes < 0 ? !exchange.getConnection().isOpen() : size != announcedBytes) {
            fail(channel, cutShort());
            return;
        }
        byte[] body = size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
        stop(channel);
        whole.complete(body);
    }

    /** Returns whether the body has ended. */
    private boolean takeWhatCame(StreamSourceChannel channel) throws IOException {
        try (PooledByteBuffer pooled =
                exchange.getConnection().getByteBufferPool().allocate()) {
            ByteBuffer buffer = pooled.getBuffer();
            int count;
            while ((count = channel.read(buffer.clear())) > 0) {
                makeRoomFor(count);
                buffer.flip().get(bytes, size, count);
                size += count;
            }
            return count < 0;
        }
    }

    private void makeRoomFor(int count) {
        if (size + count > maxBytes) {
            throw tooLarge();
        }
        if (size + count > bytes.length) {
            long doubled = Math.min(2L * bytes.length, announcedBytes < 0 ? maxBytes : announcedBytes);
            bytes = Arrays.copyOf(bytes, (int) Math.max(size + count, doubled));
        }
    }

    private void awaitMore(StreamSourceChannel channel) {
        if (deadline != null) {
            return;
        }
        deadline = WorkerUtils.executeAfter(
                exchange.getIoThread(), () -> fail(channel, tooSlow()), timeout.toMillis(), TimeUnit.MILLISECONDS);
        channel.getReadSetter().set(ready -> readFrom(channel));
        channel.resumeReads();
    }

    private void fail(StreamSourceChannel channel, RuntimeException why) {
        stop(channel);
        whole.completeExceptionally(why);
    }

    private void stop(StreamSourceChannel channel) {
        bytes = NOTHING;
        if (deadline != null) {
            deadline.remove();
            channel.suspendReads();
        }
    }

    private Problem tooLarge() {
        return new Problem(
                StatusCodes.REQUEST_ENTITY_TOO_LARGE, "the body is over the limit of " + maxBytes + " bytes");
    }

    private Problem cutShort() {
        exchange.setPersistent(false);
        return Problem.badRequest("the body broke off after " + size + " bytes");
    }

    private Problem tooSlow() {
        exchange.setPersistent(false);
        return new Problem(
                StatusCodes.REQUEST_TIME_OUT, "the body did not arrive within " + timeout.toMillis() + " ms");
    }
}
