package dev.weir.adapters.cli.transfer;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.weir.adapters.cli.files.Columns;
import dev.weir.adapters.cli.files.DayAndMonthException;
import dev.weir.adapters.cli.files.Format;
import dev.weir.adapters.cli.files.InputOptions;
import dev.weir.adapters.cli.files.ReadingReader;
import dev.weir.adapters.cli.files.ReadingSink;
import dev.weir.adapters.cli.files.Rows;
import dev.weir.adapters.cli.options.ConfigOption;
import dev.weir.adapters.cli.options.PolicyOption;
import dev.weir.adapters.cli.options.SizeLimitOptions;
import dev.weir.adapters.cli.store.OpenStore;
import dev.weir.adapters.cli.store.StoreOptions;
import dev.weir.adapters.cli.store.Stores;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Progress;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.application.Import;
import dev.weir.application.Weir;
import dev.weir.domain.reading.Tally;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Bring in readings from CSV or JSON. It is safe to repeat, and beside a running server.",
        footer = {
            "%nA row needs a device, and a time or a message id. Its other columns become a JSON payload. Each line that"
                    + " is rejected is named; the others are imported, and the exit status is 1.%n",
            "  weir import readings.ndjson --register",
            "  weir import old.csv --device-column meter --time-column read_at --time-zone Europe/Berlin",
            "  weir import logger.dat --device mast-2 --time-zone UTC --register"
        })
public final class ImportCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "An export, or another system's history; - is standard input.")
    Path file = Path.of("-");

    @Option(names = "--format", paramLabel = "ndjson|csv", description = "Default: by its name and first lines.")
    @Nullable
    Format format;

    @Option(
            names = "--register",
            description = "Register unknown devices, without a secret. Default: reject their lines.")
    boolean register;

    @Mixin
    ColumnOptions columnOptions = new ColumnOptions();

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    Output output = new Output();

    @Mixin
    ConfigOption config = new ConfigOption();

    @Mixin
    StoreOptions where = new StoreOptions();

    @Mixin
    PolicyOption policy = new PolicyOption();

    @Mixin
    SizeLimitOptions limits = new SizeLimitOptions();

    private final Stores stores;

    public ImportCommand(Stores stores) {
        this.stores = stores;
    }

    @Override
    public boolean run(PrintWriter out) throws IOException {
        Columns columns = columnOptions.columns();
        if (columns.time().mayConfuseDayAndMonth() && Files.isRegularFile(file)) {
            checkDates(columns);
        }
        try (Progress progress = output.progress("row");
                Rows rows = input.open(file, format, columns.header(), progress::note)) {
            rows.requireColumns(columnOptions.named());
            return importAll(rows, new ReadingReader(rows, columns), progress);
        }
    }

    /** Only a day after the 12th shows that day and month are confused, and by then earlier rows would be stored. */
    private void checkDates(Columns columns) throws IOException {
        try (Rows rows = input.open(file, format, columns.header(), note -> {})) {
            var readings = new ReadingReader(rows, columns);
            for (boolean more = true; more; ) {
                more = readings.readRow(0, ReadingSink.NONE);
            }
        } catch (DayAndMonthException e) {
            throw new IOException(e.getMessage() + "; nothing was imported", e);
        } catch (IOException reportedByTheImport) {
            // It stops at the same line, and keeps the rows before.
        }
    }

    private boolean importAll(Rows rows, ReadingReader readings, Progress progress) throws IOException {
        // An import that rejects unknown devices could store nothing in a new store.
        boolean mayCreate = Import.registers(register, policy.unknownDevices);
        try (OpenStore store = mayCreate ? stores.open(where) : stores.openExisting(where);
                Weir weir = Weir.builder(store.storage())
                        .unknownDevices(policy.unknownDevices)
                        .freeDisk(store::freeBytes, limits.minFreeDiskBytes)
                        .maxPayloadBytes(limits.maxPayloadBytes)
                        .build()) {
            store.migrate();
            var target = new Import(weir, register);
            long rejected = new ImportJob(target, new PaddedIds(weir.devices()), rows, progress).run(readings);
            progress.clear();
            report(target.imported(), rejected, target.settled());
            return rejected == 0;
        }
    }

    private void report(long imported, long rejected, Tally settled) {
        long stored = settled.stored();
        long duplicates = settled.duplicates();
        long other = settled.total() - stored - duplicates;
        boolean alone = settled.total() == imported;
        output.result(
                JsonNodeFactory.instance
                        .objectNode()
                        .put("imported", imported)
                        .put("rejected", rejected)
                        .put("stored", stored)
                        .put("duplicates", duplicates)
                        .put("quarantinedOrErased", other),
                "imported " + Words.count(imported, columnOptions.devicePerColumn ? "value" : "row") + ", rejected "
                        + Words.number(rejected)
                        + (alone ? ": " : "; with what devices sent meanwhile: ") + "stored " + Words.number(stored)
                        + ", duplicates " + Words.number(duplicates)
                        + (other == 0 ? "" : ", quarantined or erased " + Words.number(other)));
    }
}
