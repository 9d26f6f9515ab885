package dev.weir.adapters.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read a file of rows. */
public final class InputOptions {
    @Option(names = "--ignore-columns", split = ",", paramLabel = "NAME", description = "Leave these out.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "Between CSV cells, such as ';' or tab. Default: the one that the header shows.")
    @Nullable
    Character delimiter;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252 or utf-16. Default: utf-8.")
    Charset encoding = UTF_8;

    /** Opens one table, whose header is the first row that has a {@code wanted} column. The titles above it are noted. */
    public Rows csv(Path file, Names wanted, Consumer<String> notes) throws IOException {
        return open(file, Format.CSV, new HeaderRule(List.of(new HeaderRule.Required(wanted, "")), false), notes);
    }

    /** Opens CSV or JSON. Without a format, the file's name and its first lines decide. */
    public Rows open(Path file, @Nullable Format format, HeaderRule header, Consumer<String> notes) throws IOException {
        TextFile text = TextFile.open(file, encoding);
        try {
            List<String> lines = text.firstLines();
            if ((format == null ? Format.of(file, lines) : format) == Format.CSV) {
                char parting = delimiter == null ? Delimiters.of(lines, header, Format.delimiterOf(file)) : delimiter;
                return new CsvRows(text, parting, header, Names.of(ignored), notes);
            }
            boolean array = !lines.isEmpty() && lines.get(0).stripLeading().startsWith("[");
            return array ? new JsonArrayRows(text, Names.of(ignored)) : new JsonRows(text, Names.of(ignored));
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }
}
