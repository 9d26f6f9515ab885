package dev.weir.adapters.feed;

import dev.weir.application.Feeds;
import dev.weir.application.PendingPage;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedQuery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.xnio.channels.StreamSinkChannel;

/**
 * One client's Server-Sent Events: read a page, write it, and only then read the next. So history and news are one
 * loop with no seam between them, and a client that stops reading holds one page and nothing more.
 */
final class EventStream {
    private final Call call;
    private final Feeds feeds;
    private final Executor pool;
    private final Duration heartbeat;
    private final Call.Timer pulse;
    private FeedQuery query;
    // Where the client would resume; -1 while all that it has is "now".
    private long toldPosition;
    private @Nullable PendingPage pending;
    private @Nullable StreamSinkChannel channel;
    private boolean writing;
    private boolean ending;

    EventStream(Call call, Feeds feeds, Executor pool, FeedQuery query, Duration heartbeat) {
        this.call = call;
        this.feeds = feeds;
        this.pool = pool;
        this.query = query;
        this.heartbeat = heartbeat;
        this.pulse = call.newTimer();
        Cursor after = query.after();
        this.toldPosition = after != null ? after.position() : query.fromEnd() ? -1 : 0;
    }

    /** The status is sent with the first page, which shows whether the feed and the cursor are good. */
    void start(Waiters waiters) {
        waiters.admit(call);
        call.onStop(() -> end(Problem.stopping()));
        call.onProblem(this::end);
        call.onEnd(this::cancelRead);
        Hangup.watch(call, call::abort);
        read();
        beat();
    }

    private void read() {
        pending = feeds.await(query, pool);
        call.when(EncodedPage.deliver(pending, call, pool, Events::of), this::send);
    }

    /** A hurried read comes back empty, and that is answered with a sign of life. */
    private void beat() {
        pulse.set(heartbeat, this::beat);
        if (pending != null) {
            pending.hurry();
        }
    }

    private void send(Events events) {
        if (ending) {
            return;
        }
        pending = null;
        query = query.from(events.next);
        byte[] bytes = events.bytes;
        if (bytes.length > 0) {
            toldPosition = events.lastPosition;
        } else if (toldPosition == events.next.position()) {
            bytes = EventFrames.heartbeat();
        } else {
            // So that neither "now" nor a quiet filter leaves the client without a cursor, or with one that expires.
            toldPosition = events.next.position();
            bytes = EventFrames.position(events.next);
        }
        if (channel == null) {
            ByteBuffer first = EventFrames.opening(bytes).describeIn(call.exchange());
            channel = call.exchange().getResponseChannel();
            write(channel, first);
        } else {
            write(channel, ByteBuffer.wrap(bytes));
        }
    }

    private void write(StreamSinkChannel sink, ByteBuffer bytes) {
        try {
            int written;
            do {
                written = sink.write(bytes);
            } while (written > 0 && bytes.hasRemaining());
            if (bytes.hasRemaining() || !sink.flush()) {
                awaitRoom(sink, bytes);
                return;
            }
        } catch (IOException gone) {
            call.abort();
            return;
        }
        if (writing) {
            writing = false;
            sink.suspendWrites();
            sink.getWriteSetter().set(null);
        }
        call.sent();
        if (ending) {
            call.expectProgress(bytes);
            call.exchange().endExchange();
        } else {
            read();
        }
    }

    private void awaitRoom(StreamSinkChannel sink, ByteBuffer bytes) {
        if (!writing) {
            writing = true;
            call.expectProgress(bytes);
            sink.getWriteSetter().set(ready -> call.attempt(() -> write(sink, bytes)));
            sink.resumeWrites();
        }
    }

    private void end(Problem why) {
        if (ending) {
            return;
        }
        ending = true;
        cancelRead();
        if (channel == null) {
            call.refuse(why);
        } else if (writing) {
            call.abort();
        } else {
            write(channel, ByteBuffer.wrap(EventFrames.problem(why)));
        }
    }

    private void cancelRead() {
        if (pending != null) {
            pending.cancel();
        }
    }

    /** A page, ready to write. */
    private static final class Events {
        final byte[] bytes;
        final long lastPosition;
        final Cursor next;

        private Events(byte[] bytes, long lastPosition, Cursor next) {
            this.bytes = bytes;
            this.lastPosition = lastPosition;
            this.next = next;
        }

        static Events of(EncodedPage page) {
            int count = page.entries().size();
            long lastPosition = count == 0 ? 0 : page.cursorOf(count - 1).position();
            return new Events(EventFrames.entries(page), lastPosition, page.next());
        }
    }
}
