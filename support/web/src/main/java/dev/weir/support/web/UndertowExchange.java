package dev.weir.support.web;

import dev.weir.support.http.Permissions;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpAttachments;
import io.undertow.util.HeaderMap;
import io.undertow.util.HttpString;
import io.undertow.util.WorkerUtils;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.channels.StreamSinkChannel;
import org.xnio.channels.StreamSourceChannel;

/**
 * An exchange on Undertow. Path and query are taken as they were sent: what Undertow decodes depends on the host's
 * options, drops what follows a semicolon, and hides malformed UTF-8.
 */
final class UndertowExchange implements Exchange {
    // The JDK copies all that it is offered to native memory, on each attempt.
    private static final int MAX_WRITE_BYTES = 256 * 1024;

    private final HttpServerExchange exchange;
    private @Nullable StreamSourceChannel source;
    private @Nullable StreamSinkChannel sink;
    private boolean headWritten;

    UndertowExchange(HttpServerExchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public String method() {
        return exchange.getRequestMethod().toString();
    }

    @Override
    public String path() {
        String uri = exchange.getRequestURI();
        if (!exchange.isHostIncludedInRequestURI()) {
            return uri;
        }
        int start = uri.indexOf('/', uri.indexOf("//") + 2);
        return start < 0 ? "" : uri.substring(start);
    }

    @Override
    public int mountDepth() {
        String path = exchange.getRequestPath();
        int mountLength = path.length() - exchange.getRelativePath().length();
        int depth = 0;
        for (int i = 0; i < mountLength; i++) {
            depth += path.charAt(i) == '/' ? 1 : 0;
        }
        return depth;
    }

    @Override
    public String query() {
        return exchange.getQueryString();
    }

    @Override
    public void hideQuery() {
        exchange.setQueryString("");
    }

    @Override
    public Collection<String> headerNames() {
        return exchange.getRequestHeaders().getHeaderNames().stream()
                .map(HttpString::toString)
                .toList();
    }

    @Override
    public List<String> headers(String name) {
        return lines(exchange.getRequestHeaders(), name);
    }

    @Override
    public List<String> trailers(String name) {
        return lines(exchange.getAttachment(HttpAttachments.REQUEST_TRAILERS), name);
    }

    private static List<String> lines(@Nullable HeaderMap fields, String name) {
        List<String> lines = fields == null ? null : fields.get(name);
        return lines == null ? List.of() : lines;
    }

    @Override
    public Optional<Permissions> permissions() {
        return Optional.empty();
    }

    @Override
    public long contentLength() {
        return exchange.getRequestContentLength();
    }

    @Override
    public boolean hasBody() {
        return !exchange.isRequestComplete();
    }

    @Override
    public boolean read(Consumer<ByteBuffer> consumer) throws IOException {
        try (PooledByteBuffer pooled =
                exchange.getConnection().getByteBufferPool().allocate()) {
            ByteBuffer buffer = pooled.getBuffer();
            int count;
            while ((count = source().read(buffer.clear())) > 0) {
                consumer.accept(buffer.flip());
            }
            // Undertow also reports the end of a body whose connection it has given up.
            if (count < 0 && !exchange.getConnection().isOpen() && contentLength() < 0) {
                throw new EOFException();
            }
            return count < 0;
        }
    }

    @Override
    public void onReadable(@Nullable Runnable listener) {
        if (listener == null) {
            source().suspendReads();
            source().getReadSetter().set(null);
        } else {
            source().getReadSetter().set(ready -> listener.run());
            source().resumeReads();
        }
    }

    private StreamSourceChannel source() {
        if (source == null) {
            source = exchange.getRequestChannel();
        }
        return source;
    }

    @Override
    public void setStatus(int status) {
        exchange.setStatusCode(status);
    }

    @Override
    public void setHeader(String name, String value) {
        exchange.getResponseHeaders().put(HttpString.tryFromString(name), value);
    }

    @Override
    public void addHeader(String name, String value) {
        exchange.getResponseHeaders().add(HttpString.tryFromString(name), value);
    }

    @Override
    public void setContentLength(int bytes) {
        exchange.setResponseContentLength(bytes);
    }

    @Override
    public void refuseKeepAlive() {
        exchange.setPersistent(false);
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        if (headWritten) {
            return sink().write(start(bytes, MAX_WRITE_BYTES));
        }
        // Undertow keeps the buffer that it writes with the head for as long as the connection, so it gets a pooled
        // one.
        try (PooledByteBuffer pooled =
                exchange.getConnection().getByteBufferPool().allocate()) {
            ByteBuffer copy = pooled.getBuffer();
            int count = sink().write(copy.put(start(bytes, Math.min(copy.remaining(), MAX_WRITE_BYTES)))
                    .flip());
            headWritten = count > 0;
            return count;
        }
    }

    private static ByteBuffer start(ByteBuffer bytes, int most) {
        return bytes.slice(bytes.position(), Math.min(bytes.remaining(), most));
    }

    @Override
    public boolean flush() throws IOException {
        return sink().flush();
    }

    @Override
    public void onWritable(@Nullable Runnable listener) {
        if (listener == null) {
            sink().suspendWrites();
            sink().getWriteSetter().set(null);
        } else {
            sink().getWriteSetter().set(ready -> listener.run());
            sink().resumeWrites();
        }
    }

    private StreamSinkChannel sink() {
        if (sink == null) {
            sink = exchange.getResponseChannel();
        }
        return sink;
    }

    @Override
    public void end() {
        exchange.endExchange();
    }

    @Override
    public void abort() {
        IoUtils.safeClose(exchange.getConnection());
    }

    @Override
    public boolean isComplete() {
        return exchange.isComplete();
    }

    @Override
    public void onComplete(Runnable listener) {
        exchange.addExchangeCompleteListener((done, next) -> {
            listener.run();
            next.proceed();
        });
    }

    @Override
    public Runnable onHangup(Runnable listener) {
        return Hangup.watch(exchange, listener);
    }

    @Override
    public Executor ioThread() {
        return exchange.getIoThread();
    }

    @Override
    public boolean isInIoThread() {
        return exchange.isInIoThread();
    }

    @Override
    public Runnable schedule(Duration delay, Runnable task) {
        return WorkerUtils.executeAfter(exchange.getIoThread(), task, delay.toMillis(), TimeUnit.MILLISECONDS)::remove;
    }
}
