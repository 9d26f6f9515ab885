package dev.weir.benchmarks.bus;

import dev.weir.benchmarks.WeirCommand;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Weir's bus or one of its peers, in a process of its own. */
final class Server implements AutoCloseable {
    private final String name;
    private final JavaProcess process;

    private Server(String name, ProcessBuilder command, String ready) {
        this.name = name;
        process = JavaProcess.start(command);
        process.await(ready);
    }

    static Server weir() {
        ProcessBuilder command = WeirCommand.of(
                List.of("-Xmx64m"),
                List.of("bus", "--broker-port", "0", "--publish-port", "0", "--subscribe-port", "0"));
        return new Server("Weir", command, "^Weir is ready");
    }

    static Server zmqProxy(Path program) {
        return new Server("zmq_proxy", new ProcessBuilder(program.toString()), "^subscribe .*\\n");
    }

    static Server nats() {
        Path program = Prerequisite.find("nats-server")
                .orElseThrow(() -> new IllegalStateException("this needs Debian's nats-server"));
        var command = new ProcessBuilder(program.toString(), "-a", "127.0.0.1", "-p", "-1");
        return new Server("nats-server", command, "Server is ready");
    }

    String name() {
        return name;
    }

    String address(String endpoint) {
        return process.await("^" + endpoint + " +(\\S+)");
    }

    String natsUrl() {
        return "nats://" + process.await("client connections on (\\S+)");
    }

    /** Returns user and system time, of all its threads. */
    Duration cpuTime() {
        return process.handle()
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException(name + " has ended:\n" + process.output()));
    }

    double peakResidentMib() throws IOException {
        try (Stream<String> status =
                Files.lines(Path.of("/proc", Long.toString(process.handle().pid()), "status"))) {
            String kib =
                    status.filter(line -> line.startsWith("VmHWM")).findFirst().orElseThrow();
            return Long.parseLong(kib.replaceAll("\\D", "")) / 1024.0;
        }
    }

    List<String> complaints() {
        return process.output()
                .lines()
                .filter(line -> line.matches(".*(WARN|WRN|ERR|Error|Slow).*"))
                .toList();
    }

    @Override
    public void close() throws IOException {
        process.close();
    }
}
