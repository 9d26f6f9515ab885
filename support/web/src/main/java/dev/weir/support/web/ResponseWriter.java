package dev.weir.support.web;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Writes a response as fast as its client reads, and closes the connection of a client that has stopped reading. */
final class ResponseWriter {
    private final Exchange exchange;
    private final Budget.Share memory;
    private final Duration timeout;
    private @Nullable Runnable cancelDeadline;
    private long writtenBytes;
    private boolean blocked;

    ResponseWriter(Exchange exchange, Budget.Share memory, Duration timeout) {
        this.exchange = exchange;
        this.memory = memory;
        this.timeout = timeout;
    }

    /** Writes and flushes the bytes, frees their memory, and runs {@code then}; unless the client goes first. */
    void write(ByteBuffer bytes, Runnable then) {
        boolean flushed;
        try {
            flushed = writeWhatFits(bytes) && exchange.flush();
        } catch (IOException gone) {
            abort();
            return;
        }
        if (flushed) {
            unblock();
            memory.tryHold(0);
            then.run();
        } else if (!memory.tryHold(bytes.capacity())) {
            // A small answer was not counted so far, since it seldom has to wait.
            abort();
        } else if (!blocked) {
            blocked = true;
            expectProgress();
            exchange.onWritable(() -> write(bytes, then));
        }
    }

    private boolean writeWhatFits(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            int count = exchange.write(bytes);
            if (count == 0) {
                return false;
            }
            bytes.position(bytes.position() + count);
            writtenBytes += count;
        }
        return true;
    }

    private void unblock() {
        if (blocked) {
            blocked = false;
            clearDeadline();
            exchange.onWritable(null);
        }
    }

    /** Ends the response. The server would wait for ever for the rest of a body that was refused. */
    void end() {
        exchange.end();
        if (!exchange.isComplete()) {
            expectProgress();
        }
    }

    void abort() {
        exchange.abort();
    }

    /** Frees what it holds, once the exchange is complete. */
    void close() {
        clearDeadline();
        memory.close();
        unblock();
    }

    private void expectProgress() {
        long before = writtenBytes;
        Runnable check = () -> {
            if (writtenBytes == before) {
                abort();
            } else {
                expectProgress();
            }
        };
        cancelDeadline = exchange.schedule(timeout, check);
    }

    private void clearDeadline() {
        if (cancelDeadline != null) {
            cancelDeadline.run();
            cancelDeadline = null;
        }
    }
}
