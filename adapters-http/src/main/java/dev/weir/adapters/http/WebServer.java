package dev.weir.adapters.http;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.internal.Ranges;
import dev.weir.domain.internal.Text;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Setting;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.Xnio;
import org.xnio.XnioWorker;

/**
 * Serves any Undertow handler on one port. No limit here ends a request that is being answered, so long polls and
 * event streams last as long as their handler likes.
 *
 * <pre>{@code
 * try (var server = WebServer.builder(api).port(0).start()) {
 *     int port = server.address().getPort();
 * }
 * }</pre>
 */
public final class WebServer implements AutoCloseable {
    private static final int MAX_HEAD_BYTES = 16 * 1024;
    private static final int ACCEPT_BACKLOG = 4096;
    private static final int WORKER_THREADS = 8;
    private static final long THREADS_END_MS = 1000;

    private final XnioWorker threads;
    private final Undertow undertow;
    private final OpenWrites writes;
    private final InetSocketAddress address;
    private final Duration stopTimeout;
    private boolean closed;

    private WebServer(XnioWorker threads, Undertow undertow, OpenWrites writes, Duration stopTimeout) {
        this.threads = threads;
        this.undertow = undertow;
        this.writes = writes;
        this.address = (InetSocketAddress) undertow.getListenerInfo().get(0).getAddress();
        this.stopTimeout = stopTimeout;
    }

    public static Builder builder(HttpHandler root) {
        return new Builder(root);
    }

    /** Returns where it listens, with the real port. */
    public InetSocketAddress address() {
        return address;
    }

    /**
     * Stops listening, answers the writes under way, and then closes each connection. It takes at most a second more
     * than the stop time-out, and may be repeated.
     */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        undertow.stop();
        try {
            writes.finish(stopTimeout);
            threads.shutdown();
            threads.awaitTermination(THREADS_END_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Sets up a {@link WebServer}. Each setting has a default, and a wrong value throws at once. */
    public static final class Builder {
        private final HttpHandler root;
        private String host = "127.0.0.1";
        private int port = 8080;
        private @Nullable SSLContext tls;
        private int maxConnections = 20_000;
        private Duration idleTimeout = Duration.ofMinutes(2);
        private Duration headTimeout = Duration.ofSeconds(30);
        private Duration stopTimeout = Duration.ofSeconds(10);

        private Builder(HttpHandler root) {
            this.root = requireNonNull(root, "root");
        }

        /** The name or address to listen on. Default: 127.0.0.1. */
        public Builder bind(String newHost) {
            host = requireNonNull(newHost, "host");
            return this;
        }

        /** Zero picks a free port. Default: 8080. */
        public Builder port(int newPort) {
            if (newPort < 0 || newPort > 65_535) {
                throw new IllegalArgumentException("the HTTP port is " + newPort + "; it must be from 0 to 65535");
            }
            port = newPort;
            return this;
        }

        /** Makes the port speak HTTPS only. Default: plain HTTP. */
        public Builder tls(SSLContext context) {
            tls = requireNonNull(context, "context");
            return this;
        }

        /** With this many open, no more are accepted until one closes. Default: 20,000. */
        public Builder maxConnections(int connections) {
            maxConnections = (int) Ranges.within("maxConnections", connections, 1, Integer.MAX_VALUE);
            return this;
        }

        /** How long a connection may stay open without a request. Default: 2 minutes. */
        public Builder idleTimeout(Duration timeout) {
            idleTimeout = Setting.timeout("idleTimeout", timeout);
            return this;
        }

        /** How long a client may take over a request's line and headers. Default: 30 s. */
        public Builder headTimeout(Duration timeout) {
            headTimeout = Setting.timeout("headTimeout", timeout);
            return this;
        }

        /** How long {@link WebServer#close} waits for writes under way. Default: 10 s. */
        public Builder stopTimeout(Duration timeout) {
            stopTimeout = Setting.timeout("stopTimeout", timeout);
            return this;
        }

        /**
         * Starts listening, on threads named {@code weir-http…}.
         *
         * @throws UncheckedIOException with one line for the operator, if the address cannot be used
         */
        public WebServer start() {
            XnioWorker threads = newThreads();
            var writes = new OpenWrites(root);
            try {
                Undertow undertow =
                        configured().setWorker(threads).setHandler(writes).build();
                undertow.start();
                return new WebServer(threads, undertow, writes, stopTimeout);
            } catch (RuntimeException e) {
                threads.shutdownNow();
                if (e.getCause() instanceof IOException cause) {
                    throw new UncheckedIOException(
                            "cannot listen for HTTP on " + Text.escape(host) + ":" + port + ": " + cause.getMessage(),
                            cause);
                }
                throw e;
            }
        }

        private Undertow.Builder configured() {
            Undertow.Builder undertow = Undertow.builder()
                    .setSocketOption(Options.BACKLOG, ACCEPT_BACKLOG)
                    .setSocketOption(Options.KEEP_ALIVE, true)
                    .setSocketOption(Options.CONNECTION_HIGH_WATER, maxConnections)
                    .setSocketOption(Options.CONNECTION_LOW_WATER, maxConnections)
                    .setServerOption(UndertowOptions.MAX_HEADER_SIZE, MAX_HEAD_BYTES)
                    // Past this Undertow resets a chunked request, so it lies above the limits that handlers explain.
                    .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, Bodies.MAX_DISCARDED_BYTES)
                    .setServerOption(UndertowOptions.NO_REQUEST_TIMEOUT, (int) idleTimeout.toMillis())
                    .setServerOption(UndertowOptions.REQUEST_PARSE_TIMEOUT, (int) headTimeout.toMillis())
                    // Or an acknowledgement would wait for the request that was sent behind it.
                    .setServerOption(UndertowOptions.BUFFER_PIPELINED_DATA, false);
            return tls == null ? undertow.addHttpListener(port, host) : undertow.addHttpsListener(port, host, tls);
        }

        private static XnioWorker newThreads() {
            OptionMap options = OptionMap.builder()
                    .set(Options.WORKER_NAME, "weir-http")
                    .set(
                            Options.WORKER_IO_THREADS,
                            Math.max(2, Runtime.getRuntime().availableProcessors() / 2))
                    .set(Options.WORKER_TASK_CORE_THREADS, WORKER_THREADS)
                    .set(Options.WORKER_TASK_MAX_THREADS, WORKER_THREADS)
                    .getMap();
            try {
                return Xnio.getInstance(Undertow.class.getClassLoader()).createWorker(options);
            } catch (IOException e) {
                throw new UncheckedIOException("cannot start the HTTP threads: " + e.getMessage(), e);
            }
        }
    }
}
