package dev.weir.support.servlet;

import dev.weir.support.http.Permissions;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Exchange;
import dev.weir.support.web.Problem;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An exchange in a servlet container, whose threads only pass events on to the I/O thread. It never dispatches, so the
 * host's filters run once. It writes to the container's own response, so no filter's wrapper holds a stream back.
 */
final class ServletExchange implements Exchange {
    // The container copies what the socket does not take, outside any budget.
    private static final int MAX_WRITE_BYTES = 8 * 1024;

    private final RequestHead head;
    private final Optional<Permissions> permissions;
    private final IoThread ioThread;
    private final Lease lease;
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final ServletOutputStream out;
    private final RequestBody body;
    private @Nullable Runnable readable;
    private @Nullable Runnable writable;
    private @Nullable Runnable completed;
    private boolean unflushed = true;
    private long discardedBytes;
    private volatile boolean complete;

    /** Takes the request over from the container's thread. */
    ServletExchange(HttpServletRequest filtered, Optional<Permissions> permissions, IoThread ioThread)
            throws IOException {
        AsyncContext async = filtered.startAsync();
        // Each wait has its own deadline, and a stream has no end.
        async.setTimeout(0);
        this.permissions = permissions;
        this.ioThread = ioThread;
        this.lease = new Lease(async);
        this.request = (HttpServletRequest) async.getRequest();
        this.response = (HttpServletResponse) async.getResponse();
        this.head = RequestHead.of(filtered, request);
        this.out = response.getOutputStream();
        var events = new Events();
        async.addListener(events);
        this.body = RequestBody.of(filtered, request, events);
    }

    /** Runs the step once the host's filters have returned, since they may use the response until then. */
    void start(Runnable step) {
        writable = () -> {
            writable = null;
            step.run();
        };
        out.setWriteListener(new Events());
    }

    @Override
    public String method() {
        return head.method();
    }

    @Override
    public String path() {
        return head.path();
    }

    @Override
    public int mountDepth() {
        return head.mountDepth();
    }

    @Override
    public String query() {
        return head.query();
    }

    @Override
    public void hideQuery() {
        // A servlet cannot change what the container logs.
    }

    @Override
    public Collection<String> headerNames() {
        return head.headers().keySet();
    }

    @Override
    public List<String> headers(String name) {
        return head.headers().getOrDefault(name, List.of());
    }

    @Override
    public Optional<Permissions> permissions() {
        return permissions;
    }

    @Override
    public long contentLength() {
        return head.contentLength();
    }

    @Override
    public boolean hasBody() {
        return body.exists();
    }

    @Override
    public boolean read(Consumer<ByteBuffer> consumer) throws IOException {
        body.requireIntact();
        return lease.use(() -> body.read(consumer));
    }

    @Override
    public void onReadable(@Nullable Runnable listener) {
        readable = listener;
    }

    @Override
    public List<String> trailers(String name) {
        try {
            return lease.use(() -> request.isTrailerFieldsReady()
                    ? request.getTrailerFields().entrySet().stream()
                            .filter(field -> field.getKey().equalsIgnoreCase(name))
                            .map(Map.Entry::getValue)
                            .toList()
                    : List.of());
        } catch (IOException gone) {
            throw Problem.badRequest("the request broke off");
        }
    }

    @Override
    public void setStatus(int status) {
        describe(() -> response.setStatus(status));
    }

    @Override
    public void setHeader(String name, String value) {
        describe(() -> response.setHeader(name, value));
    }

    @Override
    public void addHeader(String name, String value) {
        describe(() -> response.addHeader(name, value));
    }

    @Override
    public void setContentLength(int bytes) {
        describe(() -> response.setContentLength(bytes));
    }

    @Override
    public void refuseKeepAlive() {
        setHeader("Connection", "close");
    }

    private void describe(Runnable change) {
        attempt(() -> {
            change.run();
            return true;
        });
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        return lease.use(() -> {
            if (!out.isReady()) {
                return 0;
            }
            int count = Math.min(bytes.remaining(), MAX_WRITE_BYTES);
            out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), count);
            unflushed = true;
            return count;
        });
    }

    @Override
    public boolean flush() throws IOException {
        return lease.use(() -> {
            if (unflushed && out.isReady()) {
                unflushed = false;
                out.flush();
            }
            return !unflushed && out.isReady();
        });
    }

    @Override
    public void onWritable(@Nullable Runnable listener) {
        writable = listener;
    }

    /** The container would hold a thread to send what is left of the response, or to discard what is left of the body. */
    @Override
    public void end() {
        if (!complete) {
            readable = this::end;
            writable = this::end;
            if (unflushed) {
                setContentLength(0);
            }
            if (attempt(() -> flush() && body.read(this::discard))) {
                finish();
            }
        }
    }

    private void discard(ByteBuffer bytes) {
        discardedBytes += bytes.remaining();
        if (discardedBytes > Bodies.MAX_DISCARDED_BYTES) {
            throw new IllegalStateException("the refused body is too long to discard");
        }
    }

    /**
     * A servlet cannot close a connection, and completing a stalled one would hold a thread. So that is left to fail: at
     * the container's timeout, or when its client stirs.
     */
    @Override
    public void abort() {
        if (attempt(() -> out.isReady() && body.read(this::discard))) {
            lease.complete();
        }
        release();
    }

    /** Returns false if the work fails, and then ends the exchange. */
    private boolean attempt(Lease.Io<Boolean> work) {
        try {
            return lease.use(work);
        } catch (IOException gone) {
            finish();
            return false;
        }
    }

    private void finish() {
        lease.complete();
        release();
    }

    /** Tells the call that it is over. Any thread may call it. */
    private void release() {
        complete = true;
        ioThread.execute(() -> {
            Runnable listener = completed;
            readable = null;
            writable = null;
            completed = null;
            if (listener != null) {
                listener.run();
            }
        });
    }

    @Override
    public boolean isComplete() {
        return complete;
    }

    @Override
    public void onComplete(Runnable listener) {
        completed = listener;
    }

    /** A container reads nothing after the body, so it finds out with the next write. */
    @Override
    public Runnable onHangup(Runnable listener) {
        return () -> {};
    }

    @Override
    public Executor ioThread() {
        return ioThread;
    }

    @Override
    public boolean isInIoThread() {
        return ioThread.isCurrent();
    }

    @Override
    public Runnable schedule(Duration delay, Runnable task) {
        return ioThread.schedule(delay, task);
    }

    /** What the container reports, on its own threads. */
    private final class Events implements ReadListener, WriteListener, AsyncListener {
        @Override
        public void onDataAvailable() throws IOException {
            failIfAborted();
            pass(() -> readable);
        }

        @Override
        public void onAllDataRead() {
            pass(() -> readable);
        }

        @Override
        public void onWritePossible() throws IOException {
            failIfAborted();
            pass(() -> writable);
        }

        /** The container closes the connection of a listener that throws. */
        private void failIfAborted() throws IOException {
            if (complete && !lease.isOver()) {
                throw new IOException("the client stalled for too long");
            }
        }

        private void pass(Supplier<@Nullable Runnable> current) {
            ioThread.execute(() -> {
                Runnable listener = current.get();
                if (listener != null && !complete) {
                    listener.run();
                }
            });
        }

        @Override
        public void onError(Throwable failure) {
            finish();
        }

        @Override
        public void onError(AsyncEvent event) {
            finish();
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            finish();
        }

        @Override
        public void onComplete(AsyncEvent event) {
            lease.revoke();
            release();
        }

        @Override
        public void onStartAsync(AsyncEvent event) {
            // Nothing dispatches the request again.
        }
    }
}
