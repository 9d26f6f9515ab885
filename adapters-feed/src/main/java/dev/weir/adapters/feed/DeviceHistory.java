package dev.weir.adapters.feed;

import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Reading;
import java.util.List;
import java.util.concurrent.Executor;

/** One device's readings by device time, in the form that the readings feed gives them. */
final class DeviceHistory {
    private static final List<String> PARAMETERS = List.of("from", "to", "limit", "after");

    private final Weir weir;
    private final Executor pool;

    DeviceHistory(Weir weir, Executor pool) {
        this.weir = weir;
        this.pool = pool;
    }

    void read(Call call, Request request, Caller caller) {
        caller.requireAdmin();
        request.allowOnly(PARAMETERS);
        String from = request.parameter("from");
        String to = request.parameter("to");
        String after = request.parameter("after");
        var query = new HistoryQuery(
                DeviceId.of(request.subject()),
                from == null ? Long.MIN_VALUE : Times.parse("from", from),
                to == null ? Long.MAX_VALUE : Math.max(Times.parse("to", to), Long.MIN_VALUE + 1) - 1,
                after == null ? null : HistoryCursor.parse(after));
        int limit = request.limit();
        call.answerOn(pool, () -> reply(request, weir.devices().history(query, limit)));
    }

    private Reply reply(Request request, List<Reading> readings) {
        List<byte[]> entries = EntryJson.ENCODING.encode(
                weir.feeds().describe(FeedName.READINGS),
                readings.stream().map(Entry::of).toList());
        Reply reply = Reply.page(request, EntryJson.BATCH_TYPE, EntryJson.array(entries), false);
        if (readings.isEmpty()) {
            return reply;
        }
        String last = readings.get(readings.size() - 1).historyCursor().text();
        return reply.followedBy(request.reference("readings", "after", last, PARAMETERS));
    }
}
