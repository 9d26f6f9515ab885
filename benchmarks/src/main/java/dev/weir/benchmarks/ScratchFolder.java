package dev.weir.benchmarks;

import dev.weir.testkit.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted even if the run is interrupted, since it may hold gigabytes. */
public final class ScratchFolder implements AutoCloseable {
    private final Path path;
    private final Thread cleaner;

    public ScratchFolder() throws IOException {
        path = Files.createTempDirectory("weir-benchmark-");
        cleaner = new Thread(() -> Folders.delete(path), "folder-cleaner");
        Runtime.getRuntime().addShutdownHook(cleaner);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleaner);
        Folders.delete(path);
    }
}
