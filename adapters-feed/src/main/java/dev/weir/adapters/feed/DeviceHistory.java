package dev.weir.adapters.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.application.Caller;
import dev.weir.application.Weir;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import dev.weir.support.formats.EntryJson;
import dev.weir.support.formats.Times;
import dev.weir.support.web.Call;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.List;
import java.util.concurrent.Executor;

/** One device's readings by device time, in the form that the readings feed gives them. */
final class DeviceHistory {

    private final Weir weir;
    private final Executor pool;

    DeviceHistory(Weir weir, Executor pool) {
        this.weir = weir;
        this.pool = pool;
    }

    void read(Call call, Caller caller) {
        caller.requireHistoryOf(call.request().device());
        Request request = call.request();
        String from = request.parameter("from");
        String to = request.parameter("to");
        String after = request.parameter("after");
        var query = new HistoryQuery(
                request.device(),
                from == null ? Long.MIN_VALUE : Times.parse("from", from),
                to == null ? Long.MAX_VALUE : Math.max(Times.parse("to", to), Long.MIN_VALUE + 1) - 1,
                after == null ? null : HistoryCursor.parse(after));
        int limit = request.limit(PageLimit.MAX_ITEMS);
        call.answerOn(pool, () -> reply(request, query, weir.devices().history(query, limit)));
    }

    private Reply reply(Request request, HistoryQuery query, List<Reading> readings) {
        List<byte[]> entries = EntryJson.encode(
                weir.feeds().describe(FeedName.READINGS),
                readings.stream().map(Entry::of).toList());
        Reply reply = Pages.reply(request, EntryJson.BATCH_TYPE, EntryJson.array(entries), false);
        if (readings.isEmpty()) {
            return reply;
        }
        HistoryQuery next = query.following(readings.get(readings.size() - 1));
        return reply.followedBy(
                request.link("after", requireNonNull(next.after()).text()));
    }
}
