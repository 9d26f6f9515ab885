package dev.weir.benchmarks.bus;

import dev.weir.testkit.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Builds the load generators and zmq_proxy from the C among this package's resources, in a temporary folder. */
final class CPrograms implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("weir-benchmark-");

    CPrograms() throws IOException {}

    Path build(String name, String library) throws IOException, InterruptedException {
        Path program = folder.resolve(name);
        unpack("load.h");
        String source = unpack(name + ".c").toString();
        var cc = new ProcessBuilder("cc", "-O2", "-Wall", "-Wextra", "-pthread", "-o" + program, source, library);
        if (cc.inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException(name + ".c did not build; it needs Debian's libzmq3-dev or libnats-dev");
        }
        return program;
    }

    private Path unpack(String file) throws IOException {
        try (InputStream source = Objects.requireNonNull(CPrograms.class.getResourceAsStream(file))) {
            Files.copy(source, folder.resolve(file), StandardCopyOption.REPLACE_EXISTING);
        }
        return folder.resolve(file);
    }

    @Override
    public void close() {
        Folders.delete(folder);
    }
}
