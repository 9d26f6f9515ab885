package dev.weir.adapters.cli.transfer;

import dev.weir.adapters.cli.files.DelimiterOption;
import dev.weir.adapters.cli.files.ExportWriter;
import dev.weir.adapters.cli.files.FlatWriter;
import dev.weir.adapters.cli.files.Format;
import dev.weir.adapters.cli.files.ReadingWriter;
import dev.weir.adapters.cli.options.ConfigOption;
import dev.weir.adapters.cli.options.Values;
import dev.weir.adapters.cli.store.OpenStore;
import dev.weir.adapters.cli.store.StoreOptions;
import dev.weir.adapters.cli.store.Stores;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Progress;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.application.Export;
import dev.weir.application.Status;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.reading.Reading;
import dev.weir.support.formats.FlatTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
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
            "  weir export --device meter-17 --from 2026-03-01 --to 2026-04-01 --flat --output march.csv"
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

    @Option(names = "--flat", description = "CSV with a column for each field of the payloads, for a spreadsheet.")
    boolean flat;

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

    private final Stores stores;

    public ExportCommand(Stores stores) {
        this.stores = stores;
    }

    @Override
    public boolean run(PrintWriter out) throws IOException {
        if (toMs != null && toMs <= fromMs) {
            throw new IllegalArgumentException("--to must be later than --from");
        }
        if (flat && format == Format.NDJSON) {
            throw new IllegalArgumentException("--flat writes CSV; leave out --format");
        }
        if (file != null) {
            Format.requireText(file);
        }
        try (OpenStore store = stores.openExisting(where);
                Weir weir = Weir.builder(store.storage()).build();
                Progress progress = Progress.of(command.commandLine().getErr(), "reading")) {
            store.migrate();
            Status status = weir.status();
            if (file == null || file.toString().equals("-")) {
                export(weir, out, progress);
            } else {
                long written;
                try (Writer text = Files.newBufferedWriter(file)) {
                    written = export(weir, text, progress);
                }
                progress.clear();
                out.println("exported " + Words.count(written, "reading") + " to " + file);
            }
            noteLeftOut(progress, status.backlog(), "still in staging");
            noteLeftOut(progress, status.totals().quarantined(), "in quarantine");
        }
        return true;
    }

    private static void noteLeftOut(Progress progress, long messages, String place) {
        if (messages > 0) {
            progress.note("left out " + Words.count(messages, "message") + " " + place);
        }
    }

    /** Returns how many readings it wrote. */
    private long export(Weir weir, Writer text, Progress progress) throws IOException {
        char delimiter = cells.delimiterOf(file);
        ReadingWriter writer = flat
                ? new FlatWriter(text, delimiter, findColumns(weir, progress))
                : new ExportWriter(text, format == null ? Format.of(file) : format, delimiter);
        Export export = select(weir);
        long written = 0;
        for (var page = export.nextPage(); page.isPresent(); page = export.nextPage()) {
            for (Reading reading : page.get()) {
                writer.write(reading);
            }
            flush(writer, text);
            written += page.get().size();
            progress.update(written, export.share());
        }
        flush(writer, text);
        return written;
    }

    /** The header comes first, so the readings are read twice rather than kept. */
    private FlatTable findColumns(Weir weir, Progress progress) {
        var table = new FlatTable();
        Export export = select(weir);
        for (var page = export.nextPage(); page.isPresent(); page = export.nextPage()) {
            page.get().forEach(table::addColumnsOf);
        }
        if (table.hasOverflowed()) {
            progress.note("only the first " + Words.number(FlatTable.MAX_FIELDS)
                    + " fields have a column; a payload with any other is whole in the column data");
        }
        return table;
    }

    private Export select(Weir weir) {
        long lastMs = toMs == null ? Long.MAX_VALUE : toMs - 1;
        return device == null
                ? Export.ofAll(weir, fromMs, lastMs)
                : Export.ofDevice(weir, DeviceId.of(device), fromMs, lastMs);
    }

    private static void flush(ReadingWriter writer, Writer text) throws IOException {
        writer.flush();
        if (text instanceof PrintWriter out) {
            Output.requireWritten(out);
        }
    }
}
