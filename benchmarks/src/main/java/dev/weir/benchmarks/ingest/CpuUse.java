package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Who has used the cores since this was made: the load generator, and each server that it started. */
final class CpuUse {
    private static final String COMPILER = "server's JIT";
    private static final double TICKS_PER_SECOND = 100;
    private static final int USER_TICKS_FIELD = 11;

    private final long startNanos = System.nanoTime();
    private final Map<String, Double> before = secondsUsed();

    static double secondsOf(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9;
    }

    @Override
    public String toString() {
        double elapsed = Report.secondsSince(startNanos);
        var text = new StringJoiner(", ", "cores: ", "");
        secondsUsed().forEach((name, seconds) -> {
            double cores = (seconds - before.getOrDefault(name, 0.0)) / elapsed;
            if (cores >= 0.005) {
                text.add(String.format(Locale.ROOT, "%s %.2f", name, cores));
            }
        });
        return text.toString();
    }

    private static Map<String, Double> secondsUsed() {
        var used = new TreeMap<String, Double>();
        used.put("generator", secondsOf(ProcessHandle.current()));
        ProcessHandle.current().children().forEach(child -> {
            String program =
                    Path.of(child.info().command().orElse("?")).getFileName().toString();
            if (program.equals("java")) {
                double compiling = compilerSeconds(child);
                used.merge(COMPILER, compiling, Double::sum);
                used.merge("server", secondsOf(child) - compiling, Double::sum);
            } else {
                // PostgreSQL has a process for each connection.
                double ofConnections =
                        child.children().mapToDouble(CpuUse::secondsOf).sum();
                used.merge(program, secondsOf(child) + ofConnections, Double::sum);
            }
        });
        return used;
    }

    private static double compilerSeconds(ProcessHandle jvm) {
        try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(jvm.pid()), "task"))) {
            return threads.mapToLong(CpuUse::compilerTicks).sum() / TICKS_PER_SECOND;
        } catch (IOException notLinux) {
            return 0;
        }
    }

    private static long compilerTicks(Path thread) {
        try {
            String stat = Files.readString(thread.resolve("stat"));
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return stat.contains(" Compiler")
                    ? Long.parseLong(fields[USER_TICKS_FIELD]) + Long.parseLong(fields[USER_TICKS_FIELD + 1])
                    : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
