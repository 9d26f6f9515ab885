package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.application.Caller;
import dev.weir.application.Feeds;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.PendingPage;
import dev.weir.domain.reading.PageLimit;
import dev.weir.support.formats.EntryJson;
import dev.weir.support.web.Call;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reading feeds: finds out which of the four ways a client wants, and serves the two that are pages of JSON. */
final class FeedReading {
    private static final Duration LONGEST_POLL = Duration.ofMinutes(5);
    private static final String CURSOR = "lastEventId";

    private static final String LAST_EVENT_ID = "Last-Event-ID";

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

    void list(Call call, Caller caller) {
        Predicate<FeedName> listed = caller.listedFeeds();
        call.answerOn(pool, () -> {
            ArrayNode known = Reply.array();
            feeds.list().stream()
                    .filter(feed -> listed.test(feed.name()))
                    .forEach(feed -> known.add(FeedChanges.json(feed)));
            return Reply.json(HttpStatus.OK, known);
        });
    }

    void read(Call call, Caller caller) {
        Request request = call.request();
        String resource = request.name();
        boolean suffixed = resource.endsWith(AtomArchives.SUFFIX);
        FeedName name = FeedName.of(suffixed ? resource.substring(0, resource.lastIndexOf('.')) : resource);
        Filter filter = caller.confine(name, new Filter(request.parameter("subject"), request.parameter("type")));
        if (suffixed || Accept.wantsAtom(call.request())) {
            request.refuseParameters(CURSOR, "timeout", "limit");
            atom.serve(call, name, filter);
            return;
        }
        request.refuseParameters(AtomArchives.ARCHIVE);
        long timeoutMs = Math.min(request.number("timeout", 0, Long.MAX_VALUE, 0), LONGEST_POLL.toMillis());
        Access.endOnRevocation(call, caller);
        if (Accept.wantsStream(call.request())) {
            // A browser comes back to the same address, and only the header tells how far it had come.
            String resumed = request.header(LAST_EVENT_ID);
            String last = resumed == null || resumed.isEmpty() ? request.parameter(CURSOR) : resumed;
            new EventStream(call, feeds, pool, query(request, name, filter, last), heartbeat).start(waiters);
        } else {
            poll(call, query(request, name, filter, request.parameter(CURSOR)), timeoutMs);
        }
    }

    private static FeedQuery query(Request request, FeedName name, Filter filter, @Nullable String last) {
        boolean fromEnd = "now".equals(last);
        Cursor after = last == null || last.equals("null") || fromEnd ? null : Cursor.parse(last);
        return new FeedQuery(name, after, fromEnd, filter, request.limit(PageLimit.MAX_ITEMS));
    }

    private void poll(Call call, FeedQuery query, long timeoutMs) {
        PendingPage pending = timeoutMs == 0 ? feeds.poll(query, pool) : await(call, query, timeoutMs);
        call.onEnd(pending::cancel);
        call.answer(EncodedPage.deliver(pending, call, pool, page -> reply(call.request(), query, page)));
    }

    private PendingPage await(Call call, FeedQuery query, long timeoutMs) {
        var stopping = new CompletableFuture<Void>();
        waiters.admit(call, () -> stopping.complete(null));
        PendingPage pending = feeds.await(query, pool);
        call.when(stopping, done -> pending.hurry());
        call.newTimer().set(Duration.ofMillis(timeoutMs), pending::hurry);
        // A client that has only finished sending still gets its answer.
        call.onHangup(pending::hurry);
        return pending;
    }

    private static Reply reply(Request request, FeedQuery query, EncodedPage page) {
        String next = request.link(CURSOR, page.next().text());
        boolean complete =
                !query.fromEnd() && (!page.page().reachesEnd() || page.entries().size() == query.limit());
        return Pages.reply(request, EntryJson.BATCH_TYPE, EntryJson.array(page.entries()), complete)
                .followedBy(next);
    }
}
