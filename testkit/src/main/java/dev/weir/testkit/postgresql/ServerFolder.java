package dev.weir.testkit.postgresql;

import dev.weir.testkit.Folders;
import dev.weir.testkit.Prerequisite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A temporary folder, and the programs that run in it. They refuse to run as root, so for root they run as nobody. */
final class ServerFolder {
    private static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));
    private static final String NOBODY = "65534";
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path path;

    ServerFolder(Path parent) {
        try {
            path = Files.createTempDirectory(parent, "weir-postgresql-");
            handOver(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path resolve(String name) {
        return path.resolve(name);
    }

    /** Writes a file that only the programs can read. */
    Path write(String name, String text) {
        try {
            Path file = Files.writeString(path.resolve(name), text);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            handOver(file);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void handOver(Path file) throws IOException {
        if (IS_ROOT) {
            UserPrincipal nobody =
                    file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(NOBODY);
            Files.setOwner(file, nobody);
        }
    }

    /** Runs a program to its successful end. */
    void run(Path program, List<String> arguments) {
        if (start(List.of(), program, arguments).onExit().join().exitValue() != 0) {
            throw new IllegalStateException(program + " failed:\n" + log());
        }
    }

    /** Starts a server under the launcher, which may be empty, and returns once it takes connections at the URL. */
    Process serve(List<String> launcher, Path program, List<String> arguments, String url) {
        Process server = start(launcher, program, arguments);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                DriverManager.getConnection(url).close();
                return server;
            } catch (SQLException notYet) {
                if (!server.isAlive() || Instant.now().isAfter(deadline)) {
                    server.destroy();
                    throw new IllegalStateException(program + " did not start:\n" + log(), notYet);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    private Process start(List<String> launcher, Path program, List<String> arguments) {
        var command = new ArrayList<>(launcher);
        if (IS_ROOT) {
            Path setpriv = Prerequisite.program("setpriv", "the PostgreSQL suites, as root", "util-linux");
            command.addAll(List.of(setpriv.toString(), "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(program.toString());
        command.addAll(arguments);
        try {
            return new ProcessBuilder(command)
                    .directory(path.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(path.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String log() {
        try {
            return Files.readString(path.resolve("log"));
        } catch (IOException e) {
            return e.toString();
        }
    }

    void delete() {
        Folders.delete(path);
    }
}
