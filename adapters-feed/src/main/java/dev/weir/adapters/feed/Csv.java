package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.support.formats.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Rows as a body that is safe to open in a spreadsheet. */
final class Csv {
    static final String MEDIA_TYPE = "text/csv; charset=utf-8";

    private Csv() {}

    static byte[] of(Stream<List<String>> rows) {
        var text = new StringWriter();
        try {
            CsvWriter csv = CsvWriter.to(text);
            for (Iterator<List<String>> rest = rows.iterator(); rest.hasNext(); ) {
                csv.writeRow(rest.next());
            }
            csv.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString().getBytes(UTF_8);
    }
}
