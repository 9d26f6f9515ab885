package dev.weir.bootstrap.transfer;

import dev.weir.application.Weir;
import dev.weir.bootstrap.files.DelimiterOption;
import dev.weir.bootstrap.files.Format;
import dev.weir.bootstrap.files.ReadingWriter;
import dev.weir.bootstrap.settings.ConfigOption;
import dev.weir.bootstrap.settings.Values;
import dev.weir.bootstrap.store.Store;
import dev.weir.bootstrap.store.StoreOptions;
import dev.weir.bootstrap.terminal.Action;
import dev.weir.bootstrap.terminal.Output;
import dev.weir.bootstrap.terminal.Progress;
import dev.weir.bootstrap.terminal.Words;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Reading;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "export",
        description = "Write the stored readings as NDJSON or CSV. It is safe beside a running server.",
        footer = {
            "%n  weir export | gzip > readings.ndjson.gz",
            "  weir export --device meter-17 --from 2026-03-01 --to 2026-04-01 --output march.csv"
        })
public final class ExportCommand implements Action {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Default: standard output.")
    @Nullable
    Path file;

    @Option(names = "--format", paramLabel = "ndjson|csv", description = "Default: csv for a .csv file, else ndjson.")
    @Nullable
    Format format;

    @Mixin
    DelimiterOption cells = new DelimiterOption();

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description = "Only this one's, by time. Default: all, as stored.")
    @Nullable
    String device;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = Values.Moment.class,
            description = "Only from this time on, such as 2026-03-01T10:00:00Z.")
    long fromMs = Long.MIN_VALUE;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            converter = Values.Moment.class,
            description = "Only before this time. Without a zone, a time is in UTC.")
    @Nullable
    Long toMs;

    @Mixin
    ConfigOption config = new ConfigOption();

    @Mixin
    StoreOptions where = new StoreOptions();

    @Spec
    CommandSpec command = CommandSpec.create();

    private long written;

    @Override
    public boolean run(PrintWriter out) throws IOException {
        if (toMs != null && toMs <= fromMs) {
            throw new IllegalArgumentException("--to must be later than --from");
        }
        if (file != null) {
            Format.requireText(file);
        }
        try (Store store = where.existingStore();
                Weir weir = Weir.builder(store.storage()).build();
                Progress progress = Progress.of(command.commandLine().getErr(), "reading")) {
            store.migrate();
            long backlog = weir.status().backlog();
            if (file == null || file.toString().equals("-")) {
                export(weir, out, progress);
            } else {
                try (Writer text = Files.newBufferedWriter(file)) {
                    export(weir, text, progress);
                }
                progress.clear();
                out.println("exported " + Words.count(written, "reading") + " to " + file);
            }
            if (backlog > 0) {
                progress.note("left out " + Words.count(backlog, "message") + " still in staging");
            }
        }
        return true;
    }

    private void export(Weir weir, Writer text, Progress progress) throws IOException {
        var writer = new ReadingWriter(text, format == null ? Format.of(file) : format, cells.delimiterOf(file));
        Sink sink = (readings, share) -> {
            for (Arrival reading : readings) {
                writer.write(reading);
            }
            writer.flush();
            if (text instanceof PrintWriter out) {
                Output.requireWritten(out);
            }
            written += readings.size();
            progress.update(written, share);
        };
        if (device == null) {
            readFeed(weir, sink);
        } else {
            readHistory(weir, new HistoryQuery(DeviceId.of(device), fromMs, lastMs(), null), sink);
        }
        writer.flush();
    }

    /** Ends where the feed ended at the start, however much keeps arriving. */
    private void readFeed(Weir weir, Sink sink) throws IOException {
        long end = weir.feeds().describe(FeedName.READINGS).lastPosition();
        for (long position = 0; position < end; ) {
            Page page = weir.feeds().browse(FeedName.READINGS, position, Filter.ALL, PageLimit.MAX_ITEMS);
            position = page.scannedTo();
            sink.take(
                    page.entries().stream()
                            .filter(entry -> entry.position() <= end)
                            .map(entry -> (Content.OfReading) entry.content())
                            .map(reading -> new Arrival(reading.message(), reading.receivedAtMs(), true))
                            .filter(reading -> reading.readingTimeMs() >= fromMs && reading.readingTimeMs() <= lastMs())
                            .toList(),
                    (double) position / end);
        }
    }

    private static void readHistory(Weir weir, HistoryQuery period, Sink sink) throws IOException {
        List<Reading> page = weir.devices().history(period, PageLimit.MAX_ITEMS);
        while (!page.isEmpty()) {
            sink.take(
                    page.stream()
                            .map(reading -> new Arrival(reading.message(), reading.receivedAtMs(), true))
                            .toList(),
                    0);
            page = weir.devices().history(period.following(page.get(page.size() - 1)), PageLimit.MAX_ITEMS);
        }
    }

    private long lastMs() {
        return toMs == null ? Long.MAX_VALUE : toMs - 1;
    }

    private interface Sink {
        void take(List<Arrival> readings, double share) throws IOException;
    }
}
