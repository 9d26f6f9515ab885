package dev.weir.adapters.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapters.cli.files.Columns;
import dev.weir.adapters.cli.files.InputOptions;
import dev.weir.adapters.cli.files.ReadingReader;
import dev.weir.adapters.cli.files.ReadingSink;
import dev.weir.adapters.cli.files.Rows;
import dev.weir.adapters.cli.options.Values;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.DeviceTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** What an import makes of a file, short of storing it. */
final class Imported implements ReadingSink {
    /** Each as its device, time and payload. */
    final List<String> readings = new ArrayList<>();

    final List<String> faults = new ArrayList<>();
    final List<String> notes = new ArrayList<>();

    @Mixin
    ColumnOptions columnOptions = new ColumnOptions();

    @Mixin
    InputOptions input = new InputOptions();

    /** Reads the file with flags that are written as one line. Their values may hold spaces. */
    static Imported from(Path file, String flags) throws IOException {
        var imported = new Imported();
        var line = new CommandLine(imported);
        Values.register(line);
        line.parseArgs(Arrays.stream(flags.split(" (?=--)"))
                .filter(flag -> !flag.isEmpty())
                .map(flag -> flag.replaceFirst(" ", "="))
                .toArray(String[]::new));
        Columns columns = imported.columnOptions.columns();
        try (Rows rows = imported.input.open(file, null, columns.header(), imported.notes::add)) {
            var reader = new ReadingReader(rows, columns);
            for (boolean more = true; more; ) {
                more = reader.readRow(0, imported);
            }
        }
        return imported;
    }

    @Override
    public void accept(long line, Arrival reading) {
        DeviceTime time = reading.message().deviceTime();
        readings.add(reading.device().value() + " " + (time == null ? "-" : time.toInstant()) + " "
                + new String(reading.message().payload().bytes(), UTF_8).replace('"', '\''));
    }

    @Override
    public void reject(long line, String cause) {
        faults.add(line + ": " + cause);
    }

    @Override
    public void passOver(long line, String cause) {
        notes.add(line + ": " + cause);
    }
}
