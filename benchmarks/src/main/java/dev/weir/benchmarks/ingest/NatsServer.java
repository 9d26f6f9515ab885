package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.ScratchFolder;
import dev.weir.testkit.JavaProcess;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** A new nats-server with a password, and one JetStream stream in a file store. Its other settings are its defaults. */
final class NatsServer implements FleetServer {
    static final String STREAM = "readings";

    private final ScratchFolder folder = new ScratchFolder();
    private final JavaProcess process;
    private final int port;

    NatsServer() throws IOException {
        ProcessBuilder command = Tool.command(
                Tool.find("nats-server", "nats-server"), "-a", "127.0.0.1", "-p", -1, "-js", "-sd", folder.path());
        command.command().addAll(List.of("--user", FleetProgram.USER, "--pass", FleetProgram.PASSWORD));
        process = JavaProcess.start(command);
        process.await("Server is ready");
        port = Integer.parseInt(process.await("client connections on \\S+:(\\d+)"));
        try (NatsLink nats = link()) {
            nats.call("STREAM.CREATE." + STREAM, "{\"name\":\"" + STREAM + "\",\"storage\":\"file\"}");
        }
    }

    NatsLink link() throws IOException {
        return new NatsLink(port);
    }

    long stored() throws IOException {
        try (NatsLink nats = link()) {
            return nats.call("STREAM.INFO." + STREAM, "")
                    .requiredAt("/state/messages")
                    .asLong();
        }
    }

    @Override
    public FleetProcess connect(FleetProgram program, FleetProgram.Shape shape) throws IOException {
        return program.start(port, shape, Workload.START.toEpochMilli());
    }

    @Override
    public void audit(FleetProcess fleet) throws Exception {
        int acknowledged = Arrays.stream(fleet.finish()).sum();
        long stored = stored();
        Report.require(stored == acknowledged, acknowledged + " were acknowledged, and " + stored + " stored");
        Report.line("    audit: %,d acknowledged and stored", stored);
    }

    @Override
    public void close() throws IOException {
        try (folder) {
            process.close();
        }
    }
}
