package dev.weir.adapters.cli.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.support.formats.Json;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects in a JSON array, however it is laid out in lines. Arrays within it are opened too. */
final class JsonArrayRows extends Rows {
    private final Recorder recorder;
    private final JsonParser parser;

    JsonArrayRows(TextFile file, Names ignored) throws IOException {
        super(file, ignored);
        recorder = new Recorder(file);
        parser = JsonFields.PARSERS.createParser(recorder);
    }

    @Override
    @Nullable
    Map<String, Cell> read() throws IOException {
        String element;
        try {
            element = nextElement();
        } catch (JsonProcessingException e) {
            throw new IOException(
                    where(parser.currentLocation().getLineNr()) + "this is not JSON: " + Json.cause(e), e);
        } catch (IOException e) {
            throw new IOException(where() + e.getMessage(), e);
        }
        if (element == null) {
            return null;
        }
        file.requireDecoded(element);
        return JsonFields.byKey(element);
    }

    private @Nullable String nextElement() throws IOException {
        file.beginRow();
        JsonToken token = parser.nextToken();
        while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
            token = parser.nextToken();
        }
        if (token == null) {
            return null;
        }
        line = parser.currentLocation().getLineNr();
        long afterBrace = parser.currentLocation().getCharOffset();
        if (token != JsonToken.START_OBJECT) {
            recorder.cut(afterBrace, afterBrace);
            throw new IllegalArgumentException("this is not one JSON object");
        }
        return recorder.cut(
                afterBrace - 1, parser.skipChildren().currentLocation().getCharOffset());
    }

    /** Keeps what the parser has read, so that an object can be had as it was written. */
    private static final class Recorder extends FilterReader {
        private final StringBuilder kept = new StringBuilder();
        private long keptFrom;

        Recorder(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            kept.append(buffer, offset, Math.max(0, count));
            return count;
        }

        /** Returns the text between two offsets in the file, and forgets all before the second. */
        String cut(long from, long to) {
            String text = kept.substring((int) (from - keptFrom), (int) (to - keptFrom));
            kept.delete(0, (int) (to - keptFrom));
            keptFrom = to;
            return text;
        }
    }
}
