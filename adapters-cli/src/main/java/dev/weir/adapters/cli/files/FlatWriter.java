package dev.weir.adapters.cli.files;

import dev.weir.domain.reading.Reading;
import dev.weir.support.formats.CsvWriter;
import dev.weir.support.formats.FlatTable;
import java.io.IOException;
import java.io.Writer;

/** Writes readings as CSV with a column for each field, for a spreadsheet. */
public final class FlatWriter implements ReadingWriter {
    private final FlatTable table;
    private final CsvWriter csv;

    /** Writes the header of a table that has all its columns. */
    public FlatWriter(Writer text, char delimiter, FlatTable table) throws IOException {
        this.table = table;
        this.csv = CsvWriter.to(text, delimiter);
        csv.writeRow(table.header());
    }

    @Override
    public void write(Reading reading) throws IOException {
        csv.writeRow(table.row(reading));
    }

    @Override
    public void flush() throws IOException {
        csv.flush();
    }
}
