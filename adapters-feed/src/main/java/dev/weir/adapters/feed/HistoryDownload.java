package dev.weir.adapters.feed;

import dev.weir.application.Devices;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import dev.weir.support.formats.FlatTable;
import dev.weir.support.web.Call;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * A whole period as one CSV, since a spreadsheet follows no link. It reads the period once for the columns and again for
 * the rows, and holds one page at a time.
 */
final class HistoryDownload {
    private final Call call;
    private final Devices devices;
    private final Executor pool;
    private final HistoryQuery period;
    private final FlatTable table = new FlatTable();

    HistoryDownload(Call call, Devices devices, Executor pool, HistoryQuery period) {
        this.call = call;
        this.devices = devices;
        this.pool = pool;
        this.period = period;
    }

    void start(Executor scans) {
        var scan = new Scan(call);
        call.when(call.replyFrom(scans, () -> header(scan)), header -> {
            scan.finish();
            // The status has gone out, so only a broken connection can tell that rows are missing.
            call.onProblem(problem -> call.abort());
            call.open(header, () -> sendFrom(period));
        });
    }

    private Reply header(Scan scan) {
        for (List<Reading> page = read(period); !page.isEmpty(); page = read(following(period, page))) {
            scan.stopIfAbandoned();
            page.forEach(table::addColumnsOf);
        }
        return Reply.of(HttpStatus.OK, Csv.MEDIA_TYPE, Csv.of(Stream.of(table.header())));
    }

    private void sendFrom(HistoryQuery query) {
        call.when(CompletableFuture.supplyAsync(() -> rows(query), pool), Runnable::run);
    }

    /** Returns the step that sends them. */
    private Runnable rows(HistoryQuery query) {
        List<Reading> page = read(query);
        if (page.isEmpty()) {
            return call::close;
        }
        byte[] rows = csvOf(page);
        // With little memory left for unread answers, it goes on in smaller pieces.
        while (page.size() > 1 && !call.tryReserve(rows.length)) {
            page = page.subList(0, page.size() / 2);
            rows = csvOf(page);
        }
        call.reserve(rows.length);
        return sending(rows, following(query, page));
    }

    private Runnable sending(byte[] rows, HistoryQuery rest) {
        return () -> call.write(rows, () -> sendFrom(rest));
    }

    private byte[] csvOf(List<Reading> page) {
        return Csv.of(page.stream().map(table::row));
    }

    private List<Reading> read(HistoryQuery query) {
        return devices.history(query, PageLimit.MAX_ITEMS);
    }

    private static HistoryQuery following(HistoryQuery query, List<Reading> page) {
        return query.following(page.get(page.size() - 1));
    }
}
