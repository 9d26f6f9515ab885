package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bootstrap.Main;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Prerequisite;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Weir's bus or one of its peers, in a process of its own. WEIR_BENCHMARK_JAVA_OPTS can add to Weir's JVM options. */
final class BusServer implements AutoCloseable {
    private final JavaProcess process;

    private BusServer(ProcessBuilder command, String ready) {
        process = JavaProcess.start(command);
        process.await(ready);
    }

    static BusServer weir() {
        String options = "-Xmx64m " + System.getenv().getOrDefault("WEIR_BENCHMARK_JAVA_OPTS", "");
        ProcessBuilder command = JavaProcess.command(Main.class, options.strip().split(" +"));
        command.command().addAll(List.of("bus", "--broker-port", "0", "--publish-port", "0", "--subscribe-port", "0"));
        return new BusServer(command, "^Weir is ready");
    }

    static BusServer zmqProxy(Path program) {
        return new BusServer(new ProcessBuilder(program.toString()), "^subscribe .*\\n");
    }

    static BusServer nats() {
        Path program = Prerequisite.find("nats-server")
                .orElseThrow(() -> new IllegalStateException("this needs Debian's nats-server"));
        return new BusServer(new ProcessBuilder(program.toString(), "-a", "127.0.0.1", "-p", "-1"), "Server is ready");
    }

    String address(String endpoint) {
        return process.await("^" + endpoint + " +(\\S+)");
    }

    String natsUrl() {
        return "nats://" + process.await("client connections on (\\S+)");
    }

    /** Runs a load generator against this server, whose CPU time it takes over the same span as the load's figures. */
    Run under(Object... load) throws IOException, InterruptedException {
        Process generator = new ProcessBuilder(
                        Arrays.stream(load).map(String::valueOf).toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader output = generator.inputReader(UTF_8)) {
            Report.require("start".equals(output.readLine()), "the load failed while it warmed up");
            Duration before = cpuTime();
            String figures = output.readLine();
            Duration used = cpuTime().minus(before);
            Report.require(generator.waitFor() == 0, "the load failed");
            return new Run(
                    Arrays.stream(Objects.requireNonNull(figures).split(" "))
                            .map(pair -> pair.split("=", 2))
                            .collect(Collectors.toMap(pair -> pair[0], pair -> Double.valueOf(pair[1]))),
                    before,
                    used,
                    peakResidentMib());
        } finally {
            generator.destroyForcibly();
        }
    }

    double peakResidentMib() throws IOException {
        try (Stream<String> status =
                Files.lines(Path.of("/proc", Long.toString(process.handle().pid()), "status"))) {
            String kib =
                    status.filter(line -> line.startsWith("VmHWM")).findFirst().orElseThrow();
            return Long.parseLong(kib.replaceAll("\\D", "")) / 1024.0;
        }
    }

    private Duration cpuTime() {
        return process.handle().info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() throws IOException {
        process.output()
                .lines()
                .filter(line -> line.matches(".*(WARN|WRN|ERR|Error|Slow).*"))
                .forEach(System.err::println);
        process.close();
    }

    record Run(Map<String, Double> figures, Duration warmUpCpu, Duration serverCpu, double residentMib) {
        double figure(String name) {
            return Objects.requireNonNull(figures.get(name), name);
        }

        double perSecond() {
            return figure("done") / figure("seconds");
        }

        double cpuNanosEach() {
            return (double) serverCpu.toNanos() / figure("done");
        }

        /** Includes the server's start and warm-up, and so a JVM's compiling. */
        double cpuNanosEachSinceStart() {
            return (double) warmUpCpu.plus(serverCpu).toNanos() / (figure("warmUpDone") + figure("done"));
        }

        void report(String name) {
            Report.line(
                    "%-12s %,10.0f/s, %,.0f lost, %,.0f ns of server CPU each (%,.0f since its start), %.0f MiB resident",
                    name, perSecond(), figure("lost"), cpuNanosEach(), cpuNanosEachSinceStart(), residentMib);
        }
    }
}
