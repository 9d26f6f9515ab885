package dev.weir.adapters.cli.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of rows with named cells, read in constant memory. Blank rows are skipped. */
public abstract sealed class Rows implements Closeable permits CsvRows, JsonArrayRows, JsonRows {
    final TextFile file;
    final Names ignored;

    /** Where the row that is being read begins. */
    long line;

    Rows(TextFile file, Names ignored) {
        this.file = file;
        this.ignored = ignored;
    }

    /** Names the file and the line of the last row, to begin a message. */
    public String where() {
        return file.where(line);
    }

    public String where(long earlierLine) {
        return file.where(earlierLine);
    }

    /** Fails if the file has a header, and one of these is not in it. */
    public void requireColumns(List<String> columns) throws IOException {
        for (String column : columns) {
            Row header = header();
            if (header != null && header.take(Names.of(column)).isEmpty()) {
                throw new IOException(where() + "there is no column " + Names.of(column));
            }
        }
    }

    public long line() {
        return line;
    }

    /** Returns roughly how much has been read, from 0 to 1; 0 if that is unknown. */
    public double share() {
        return file.share();
    }

    /**
     * Returns the next row, or null at the end.
     *
     * @throws IllegalArgumentException if this row is faulty; the next can still be read
     * @throws IOException if the rest of the file cannot be read
     */
    @Nullable
    Row next() throws IOException {
        Map<String, Cell> cells = read();
        return cells == null ? null : row(cells);
    }

    /** Returns the columns as a row in which each cell holds its own name, or null if the file has no header. */
    @Nullable
    Row header() {
        return null;
    }

    /** Tells whether the last row is where a table may have its units. */
    boolean isJustBelowHeader() {
        return false;
    }

    Row row(Map<String, Cell> cells) {
        ignored.keys().forEach(cells::remove);
        return new Row(cells);
    }

    abstract @Nullable Map<String, Cell> read() throws IOException;

    @Override
    public void close() throws IOException {
        file.close();
    }
}
