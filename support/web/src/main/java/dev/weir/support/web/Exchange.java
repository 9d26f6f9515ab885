package dev.weir.support.web;

import dev.weir.support.http.Permissions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response: all that the routes need of a server. No method blocks. Any thread may read the request's
 * head and use {@link #ioThread}; the other methods belong to that thread, and so do all listeners.
 */
public interface Exchange {
    String method();

    /** Returns the whole path, as it was sent. */
    String path();

    /** Returns how many of the path's segments lead to the mount point. */
    int mountDepth();

    /** Returns the query as it was sent, or an empty one. */
    String query();

    /** Keeps the query out of the host's access log, if the server allows that. */
    void hideQuery();

    Collection<String> headerNames();

    /** Returns each line of a header, with a character for each byte. The name's case does not count. */
    List<String> headers(String name);

    /** Returns what the host lets the caller do, if it has authenticated them. */
    Optional<Permissions> permissions();

    /** Returns the body's announced length, or -1. */
    long contentLength();

    /** Tells whether there may be a body left to read. */
    boolean hasBody();

    /**
     * Lends the consumer what has arrived of the body, and returns whether that was its end.
     *
     * @throws IOException if the body broke off
     */
    boolean read(Consumer<ByteBuffer> consumer) throws IOException;

    /** Sets what runs when there is more to read; null stops it. */
    void onReadable(@Nullable Runnable listener);

    /** Returns each line of a trailer field, once the body has ended. */
    List<String> trailers(String name);

    void setStatus(int status);

    void setHeader(String name, String value);

    void addHeader(String name, String value);

    void setContentLength(int bytes);

    /** Has the connection closed after this response. */
    void refuseKeepAlive();

    /** Writes as many of the bytes as fit, without moving their position, and returns how many. */
    int write(ByteBuffer bytes) throws IOException;

    /** Returns whether all that was written has left. */
    boolean flush() throws IOException;

    /** Sets what runs when more can be written; null stops it. */
    void onWritable(@Nullable Runnable listener);

    /** Ends the response. The exchange is complete once the rest of the request has been discarded. */
    void end();

    /** Gives up the connection, which completes the exchange. */
    void abort();

    boolean isComplete();

    /** Sets what runs once the exchange is complete, however it ended. */
    void onComplete(Runnable listener);

    /** Runs the listener if the client hangs up and the server can tell without writing. Returns what stops watching. */
    Runnable onHangup(Runnable listener);

    /** Returns the one thread that does this exchange's I/O. */
    Executor ioThread();

    boolean isInIoThread();

    /** Runs the task on the I/O thread after the delay. Returns what cancels it. */
    Runnable schedule(Duration delay, Runnable task);
}
