package dev.weir.adapters.cli.files;

import dev.weir.domain.reading.Reading;
import java.io.Flushable;
import java.io.IOException;

/** Writes readings to a file. */
public interface ReadingWriter extends Flushable {
    void write(Reading reading) throws IOException;
}
