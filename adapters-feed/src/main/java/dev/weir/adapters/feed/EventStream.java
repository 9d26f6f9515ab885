package dev.weir.adapters.feed;

import dev.weir.application.Feeds;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.PendingPage;
import dev.weir.support.web.Call;
import dev.weir.support.web.Problem;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One client's Server-Sent Events: read a page, write it, and only then read the next. So old and new entries are one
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
    private boolean opened;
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
        waiters.admit(call, () -> end(Problem.stopping()));
        call.onProblem(this::end);
        call.onEnd(this::cancelRead);
        call.onHangup(call::abort);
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
        writing = true;
        if (opened) {
            call.write(bytes, this::written);
        } else {
            opened = true;
            call.open(EventFrames.opening(bytes), this::written);
        }
    }

    private void written() {
        writing = false;
        read();
    }

    private void end(Problem why) {
        if (ending) {
            return;
        }
        ending = true;
        cancelRead();
        if (!opened) {
            call.send(EventFrames.refusal(call.request(), why));
        } else if (writing) {
            call.abort();
        } else {
            call.write(EventFrames.problem(why), call::close);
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
