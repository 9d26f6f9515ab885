package dev.weir.benchmarks;

import dev.weir.testkit.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Builds the bus's load generators and peers from the C among this module's resources, in a temporary folder. */
final class CPrograms implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("weir-benchmark-");

    CPrograms() throws IOException {}

    Path build(String name, String... libraries) throws IOException, InterruptedException {
        Path program = folder.resolve(name);
        unpack("load.h");
        var command = new ArrayList<>(List.of("cc", "-O2", "-Wall", "-pthread", "-o", program.toString()));
        command.add(unpack(name + ".c").toString());
        command.addAll(List.of(libraries));
        Report.require(
                new ProcessBuilder(command).inheritIO().start().waitFor() == 0,
                name + ".c did not build; Debian's libzmq3-dev and libnats-dev have the libraries");
        return program;
    }

    private Path unpack(String file) throws IOException {
        try (InputStream source = Objects.requireNonNull(CPrograms.class.getResourceAsStream("bus/" + file))) {
            Files.copy(source, folder.resolve(file), StandardCopyOption.REPLACE_EXISTING);
        }
        return folder.resolve(file);
    }

    @Override
    public void close() {
        Folders.delete(folder);
    }
}
