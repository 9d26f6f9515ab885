package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.application.Feeds;
import dev.weir.application.PendingPage;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import io.undertow.util.HttpString;
import io.undertow.util.StatusCodes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Reading feeds: finds out which of the four ways a client wants, and serves the two that are pages of JSON. */
final class FeedReading {
    private static final Duration LONGEST_POLL = Duration.ofMinutes(5);
    private static final String CURSOR = "lastEventId";
    private static final List<String> PARAMETERS = List.of(CURSOR, "timeout", "limit", "subject", "type");
    private static final HttpString LAST_EVENT_ID = new HttpString("Last-Event-ID");

    private final Feeds feeds;
    private final Executor pool;
    private final Waiters waiters;
    private final Duration heartbeat;
    private final AtomArchives atom;

    FeedReading(Feeds feeds, Executor pool, Waiters waiters, Duration heartbeat) {
        this.feeds = feeds;
        this.pool = pool;
        this.waiters = waiters;
        this.heartbeat = heartbeat;
        this.atom = new AtomArchives(feeds, pool);
    }

    void list(Call call, Request request, Caller caller) {
        request.allowOnly(List.of());
        call.answerOn(pool, () -> {
            ArrayNode known = Json.array();
            feeds.list().stream()
                    .filter(feed -> caller.knowsOf(feed.name()))
                    .forEach(feed -> known.add(FeedChanges.json(feed)));
            return Reply.json(StatusCodes.OK, known);
        });
    }

    void read(Call call, Request request, Caller caller) {
        String resource = request.subject();
        boolean suffixed = resource.endsWith(AtomArchives.SUFFIX);
        FeedName name = FeedName.of(suffixed ? resource.substring(0, resource.lastIndexOf('.')) : resource);
        caller.requireRead(name);
        if (suffixed || Accept.wantsAtom(call.exchange())) {
            atom.serve(call, request, name);
            return;
        }
        request.allowOnly(PARAMETERS);
        caller.holdFor(call);
        if (Accept.wantsStream(call.exchange())) {
            // A browser comes back to the same address, and only the header tells how far it had come.
            String resumed = request.header(LAST_EVENT_ID);
            FeedQuery query = query(request, name, resumed == null ? request.parameter(CURSOR) : resumed);
            new EventStream(call, feeds, pool, query, heartbeat).start(waiters);
        } else {
            poll(call, request, query(request, name, request.parameter(CURSOR)));
        }
    }

    private static FeedQuery query(Request request, FeedName name, @Nullable String last) {
        boolean fromEnd = "now".equals(last);
        Cursor after = last == null || last.equals("null") || fromEnd ? null : Cursor.parse(last);
        return new FeedQuery(name, after, fromEnd, request.filter(), request.limit());
    }

    private void poll(Call call, Request request, FeedQuery query) {
        long timeoutMs = Math.min(request.number("timeout", 0, Long.MAX_VALUE, 0), LONGEST_POLL.toMillis());
        PendingPage pending = timeoutMs == 0 ? feeds.poll(query, pool) : await(call, query, timeoutMs);
        call.onEnd(pending::cancel);
        call.when(EncodedPage.deliver(pending, call, pool, page -> reply(request, query, page)), call::send);
    }

    private PendingPage await(Call call, FeedQuery query, long timeoutMs) {
        waiters.admit(call);
        PendingPage pending = feeds.await(query, pool);
        call.onStop(pending::hurry);
        call.newTimer().set(Duration.ofMillis(timeoutMs), pending::hurry);
        // A client that has only finished sending still gets its answer.
        Hangup.watch(call, pending::hurry);
        return pending;
    }

    private static Reply reply(Request request, FeedQuery query, EncodedPage page) {
        String next =
                request.reference(query.feed().value(), CURSOR, page.next().text(), PARAMETERS);
        boolean settled =
                !query.fromEnd() && (!page.page().reachesEnd() || page.entries().size() == query.limit());
        return Reply.page(request, EntryJson.BATCH_TYPE, EntryJson.array(page.entries()), settled)
                .followedBy(next);
    }
}
