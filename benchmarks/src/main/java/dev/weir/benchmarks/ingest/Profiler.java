package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Records a server with JFR while a figure is measured, if there is a folder for the recordings. */
record Profiler(@Nullable Path folder) {
    /** The first recording makes the JVM throw compiled code away, so a short one comes before the warm-up. */
    List<String> jvmOptions() {
        return folder == null
                ? List.of()
                : List.of(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+DebugNonSafepoints",
                        "-XX:StartFlightRecording=settings=profile,disk=false");
    }

    Figure record(ProcessHandle server, String label, Callable<Figure> measurement) throws Exception {
        if (folder == null) {
            return measurement.call();
        }
        String name = label.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        Path file = Files.createDirectories(folder).toAbsolutePath().resolve(name + ".jfr");
        jcmd(server, "JFR.start", "name=" + name, "settings=profile");
        Figure figure = measurement.call();
        jcmd(server, "JFR.stop", "name=" + name, "filename=\"" + file + "\"");
        Report.line("    recorded %s, %,d bytes", file, Files.size(file));
        return figure;
    }

    private static void jcmd(ProcessHandle server, String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), Long.toString(server.pid())));
        command.addAll(List.of(arguments));
        Process jcmd = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Report.require(jcmd.waitFor() == 0, command + " failed");
    }
}
