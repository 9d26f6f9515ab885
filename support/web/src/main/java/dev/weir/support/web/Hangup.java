package dev.weir.support.web;

import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import java.io.IOException;
import org.xnio.ChannelListener;
import org.xnio.conduits.ConduitStreamSourceChannel;

/**
 * Notices that a waiting client has gone. Undertow reads nothing from an HTTP/1 connection while a request is being
 * answered, so by itself it would find out only on the next write. HTTP/2 tells it at once.
 */
final class Hangup {
    private final Runnable onGone;
    private final HttpServerConnection connection;
    private final ConduitStreamSourceChannel source;
    private final ChannelListener<? super ConduitStreamSourceChannel> undertows;

    private Hangup(Runnable onGone, HttpServerConnection connection) {
        this.onGone = onGone;
        this.connection = connection;
        this.source = connection.getChannel().getSourceChannel();
        this.undertows = source.getReadListener();
    }

    /** Returns what stops watching. */
    static Runnable watch(HttpServerExchange exchange, Runnable onGone) {
        if (exchange.getConnection() instanceof HttpServerConnection connection
                && exchange.isRequestComplete()
                && connection.getExtraBytes() == null) {
            return new Hangup(onGone, connection).start();
        }
        return () -> {};
    }

    private Runnable start() {
        source.setReadListener(ready -> look());
        connection.getOriginalSourceConduit().resumeReads();
        return () -> source.setReadListener(undertows);
    }

    private void look() {
        PooledByteBuffer pooled = connection.getByteBufferPool().allocate();
        int count;
        try {
            count = connection.getOriginalSourceConduit().read(pooled.getBuffer());
        } catch (IOException reset) {
            count = -1;
        }
        if (count != 0) {
            connection.getOriginalSourceConduit().suspendReads();
        }
        if (count > 0) {
            // The client has sent its next request, which is Undertow's to read.
            pooled.getBuffer().flip();
            connection.ungetRequestBytes(pooled);
            return;
        }
        pooled.close();
        if (count < 0) {
            onGone.run();
        }
    }
}
