package dev.weir.bootstrap;

import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A successful read, write or flush, as {@code strace} saw it.
 *
 * @param target the file's path, or the socket's number
 * @param bytes what was read or written, with C's escapes
 */
record SystemCall(String name, String target, String bytes, long startMicros, long endMicros) {

    private static final Pattern LINE =
            Pattern.compile("\\d+ +(\\d+\\.\\d{6}) (\\w+)\\(\\d+<([^>]+)>(.*) <(\\d+\\.\\d{6})>");

    /** Returns what to put before a command to record these calls of it. */
    static List<String> tracer(String calls, Path trace) {
        return List.of(
                Prerequisite.program("strace", "the flush tests", "strace").toString(),
                "--follow-forks",
                "--seccomp-bpf",
                "--successful-only",
                "--decode-fds=path",
                "--absolute-timestamps=unix,us",
                "--syscall-times=us",
                "--string-limit=32768",
                "--trace=" + calls,
                "--output=" + trace);
    }

    /** Kills what the tracer runs, so that the trace is complete, and returns its calls in the order that they ended. */
    static List<SystemCall> finish(JavaProcess tracer, Path trace) throws IOException, InterruptedException {
        tracer.handle().children().forEach(ProcessHandle::destroyForcibly);
        tracer.awaitExit();
        return read(trace);
    }

    /** Returns the calls of a trace that is complete, in the order that they ended. */
    static List<SystemCall> read(Path trace) throws IOException {
        try (Stream<String> lines = Files.lines(trace)) {
            return lines.filter(line -> !line.contains(".jar>"))
                    .map(LINE::matcher)
                    .filter(Matcher::matches)
                    .map(SystemCall::of)
                    .toList();
        }
    }

    boolean isAfter(SystemCall other) {
        return startMicros >= other.endMicros;
    }

    private static SystemCall of(Matcher line) {
        long start = micros(line.group(1));
        return new SystemCall(line.group(2), line.group(3), line.group(4), start, start + micros(line.group(5)));
    }

    private static long micros(String seconds) {
        return Long.parseLong(seconds.replace(".", ""));
    }
}
