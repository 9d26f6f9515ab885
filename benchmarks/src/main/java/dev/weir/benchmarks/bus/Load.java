package dev.weir.benchmarks.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command of a load generator, which reports as load.h describes. */
record Load(List<String> command) {
    Load(Path program) {
        this(List.of(program.toString()));
    }

    Load with(Object... arguments) {
        return new Load(Stream.concat(command.stream(), Arrays.stream(arguments).map(String::valueOf))
                .toList());
    }

    Round runAgainst(Server server) throws IOException, InterruptedException {
        Process generator = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader output = generator.inputReader(UTF_8)) {
            String start = output.readLine();
            Duration before = server.cpuTime();
            String figures = output.readLine();
            Duration used = server.cpuTime().minus(before);
            if (!"start".equals(start) || figures == null || generator.waitFor() != 0) {
                throw new IllegalStateException("the load on " + server.name() + " failed: " + server.complaints());
            }
            return new Round(
                    Arrays.stream(figures.split(" "))
                            .map(pair -> pair.split("=", 2))
                            .collect(Collectors.toMap(pair -> pair[0], pair -> Double.valueOf(pair[1]))),
                    used);
        } finally {
            generator.destroyForcibly();
        }
    }
}
