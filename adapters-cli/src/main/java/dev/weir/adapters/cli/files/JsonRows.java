package dev.weir.adapters.cli.files;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One JSON object to a line. */
final class JsonRows extends Rows {
    private final BufferedReader lines;

    JsonRows(TextFile file, Names ignored) {
        super(file, ignored);
        lines = new BufferedReader(file);
    }

    @Override
    @Nullable
    Map<String, Cell> read() throws IOException {
        String text = nextLine();
        while (text != null && text.isBlank()) {
            text = nextLine();
        }
        if (text == null) {
            return null;
        }
        file.requireDecoded(text);
        return JsonFields.byKey(text);
    }

    private @Nullable String nextLine() throws IOException {
        line++;
        file.beginRow();
        try {
            return lines.readLine();
        } catch (IOException e) {
            throw new IOException(where() + e.getMessage(), e);
        }
    }
}
