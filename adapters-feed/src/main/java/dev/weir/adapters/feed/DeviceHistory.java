package dev.weir.adapters.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.application.Caller;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.internal.Text;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import dev.weir.support.formats.EntryJson;
import dev.weir.support.formats.FlatTable;
import dev.weir.support.web.Call;
import dev.weir.support.web.Period;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** One device's readings by device time: as pages of the readings feed's entries, or as CSV. */
final class DeviceHistory {
    private final Weir weir;
    private final Executor pool;
    private final Executor scans;

    /** @param scans for work that reads a whole period */
    DeviceHistory(Weir weir, Executor pool, Executor scans) {
        this.weir = weir;
        this.pool = pool;
        this.scans = scans;
    }

    void read(Call call, Caller caller) {
        Request request = call.request();
        DeviceId device = request.device();
        caller.requireHistoryOf(device);
        Period period = Period.of(request, weir.time().wallMs());
        String after = request.parameter("after");
        var query = new HistoryQuery(
                device,
                period.firstMs(),
                period.lastMs(),
                after == null ? null : HistoryCursor.parse(after),
                isDescending(request));
        if (Accept.wantsCsv(request)
                && request.parameter("limit") == null
                && request.method().equals("GET")) {
            Access.endOnRevocation(call, caller);
            new HistoryDownload(call, weir.devices(), pool, query).start(scans);
        } else {
            int limit = request.limit(PageLimit.MAX_ITEMS);
            call.answerOn(pool, () -> page(request, query, weir.devices().history(query, limit)));
        }
    }

    private static boolean isDescending(Request request) {
        String order = Objects.requireNonNullElse(request.parameter("order"), "asc");
        if (!order.equals("asc") && !order.equals("desc")) {
            throw Problem.badRequest("order is " + Text.quote(order) + "; it must be asc or desc");
        }
        return order.equals("desc");
    }

    private Reply page(Request request, HistoryQuery query, List<Reading> readings) {
        Reply reply = Accept.wantsCsv(request)
                ? Pages.reply(request, Csv.MEDIA_TYPE, table(readings), false)
                : Pages.reply(request, EntryJson.BATCH_TYPE, entries(readings), false);
        if (readings.isEmpty()) {
            return reply;
        }
        HistoryQuery next = query.following(readings.get(readings.size() - 1));
        return reply.followedBy(
                request.link("after", requireNonNull(next.after()).text()));
    }

    private byte[] entries(List<Reading> readings) {
        return EntryJson.array(EntryJson.encode(
                weir.feeds().describe(FeedName.READINGS),
                readings.stream().map(Entry::of).toList()));
    }

    private static byte[] table(List<Reading> readings) {
        var table = new FlatTable();
        readings.forEach(table::addColumnsOf);
        return Csv.of(Stream.concat(Stream.of(table.header()), readings.stream().map(table::row)));
    }
}
