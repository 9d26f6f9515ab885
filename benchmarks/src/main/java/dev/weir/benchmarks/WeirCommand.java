package dev.weir.benchmarks;

import dev.weir.testkit.fault.FaultyStorage;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs bin/weir, so that the JVM has the options that users get. WEIR_BENCHMARK_JAVA_OPTS can add a profiler. */
public final class WeirCommand {
    private WeirCommand() {}

    public static ProcessBuilder of(List<String> jvmOptions, List<String> arguments) {
        String root = Objects.requireNonNull(System.getProperty("weir.root"), "run this through bin/benchmark");
        var command = new ArrayList<>(List.of(Path.of(root, "bin", "weir").toString()));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        String own = environment.getOrDefault("WEIR_BENCHMARK_JAVA_OPTS", "");
        // The developer's own settings must not point a benchmark at a real database.
        environment.keySet().removeIf(name -> name.startsWith("WEIR_"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("JAVA_OPTS", String.join(" ", jvmOptions) + " " + own);
        return builder;
    }

    /** Lets the server find the benchmarks' plugin, and the testkit that it uses. */
    static void addPlugins(ProcessBuilder command) {
        command.environment().put("WEIR_CLASSPATH", homeOf(SlowStorage.class) + ":" + homeOf(FaultyStorage.class));
    }

    private static Path homeOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
