package dev.weir.adapters.cli.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file's text, without a byte order mark, and with a limit on how much of it one row may take. */
final class TextFile extends Reader {
    /** Room for the largest payload, in base64 or with each quote doubled. */
    static final int MAX_ROW_CHARS = 10_000_000;

    // Half a surrogate pair, which no valid text holds: the fault then belongs to its line, and the rest can be read.
    private static final char UNDECODABLE = '\uD800';

    private static final int HEAD_CHARS = 64 * 1024;

    private final String name;
    private final Charset encoding;
    private final long bytes;
    private final PushbackReader text;
    private final List<String> firstLines;
    private long chars;
    private long rowStart;
    private char last;
    private boolean exhausted;

    private TextFile(String name, InputStream in, long bytes, Charset encoding) throws IOException {
        this.name = name;
        this.encoding = encoding;
        this.bytes = bytes;
        this.text = new PushbackReader(
                new InputStreamReader(
                        in,
                        encoding.newDecoder()
                                .onMalformedInput(CodingErrorAction.REPLACE)
                                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                                .replaceWith(String.valueOf(UNDECODABLE))),
                HEAD_CHARS);
        var head = CharBuffer.allocate(HEAD_CHARS);
        for (int count = 0; count >= 0 && head.hasRemaining(); ) {
            count = text.read(head);
        }
        String start = head.flip().toString().replaceFirst("^\uFEFF", "");
        text.unread(start.toCharArray());
        firstLines = start.lines()
                .filter(line -> !line.isBlank())
                .limit(2L * CsvRows.MAX_TITLE_ROWS)
                .toList();
    }

    /** Opens standard input for {@code -}. */
    static TextFile open(Path file, Charset encoding) throws IOException {
        if (file.toString().equals("-")) {
            return new TextFile("standard input", System.in, 0, encoding);
        }
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder, not a file");
        }
        Format.requireText(file);
        return new TextFile(file.toString(), Files.newInputStream(file), Files.size(file), encoding);
    }

    /** Returns some lines that are not blank from the start of the file, without using them up. */
    List<String> firstLines() {
        return firstLines;
    }

    String where(long line) {
        return name + ", line " + line + ": ";
    }

    String name() {
        return name;
    }

    /** Returns roughly how much has been read, from 0 to 1; 0 for a pipe. */
    double share() {
        return bytes == 0 ? 0 : (double) chars / bytes;
    }

    void beginRow() {
        rowStart = chars;
    }

    /** Tells whether all has been read, and the last line had no end. */
    boolean endedWithinLine() {
        return exhausted && last != '\n' && last != '\r';
    }

    void requireDecoded(String part) {
        if (part.indexOf('\0') >= 0
                || (part.indexOf(UNDECODABLE) >= 0 && part.codePoints().anyMatch(point -> point == UNDECODABLE))) {
            throw new IllegalArgumentException("this is not " + encoding + " text; save the file as UTF-8, or name its"
                    + " --encoding, such as windows-1252 or utf-16");
        }
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (chars - rowStart > MAX_ROW_CHARS) {
            throw new IOException("the row has over " + MAX_ROW_CHARS + " characters, which is the limit");
        }
        int count = text.read(buffer, offset, length);
        chars += Math.max(0, count);
        if (count > 0) {
            last = buffer[offset + count - 1];
        }
        exhausted = count < 0;
        return count;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
