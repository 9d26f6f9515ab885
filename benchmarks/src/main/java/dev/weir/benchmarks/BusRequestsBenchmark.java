package dev.weir.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bus-requests", description = "Pipelined requests answered a second, beside nats-server.")
final class BusRequestsBenchmark implements Callable<Integer> {
    @Option(names = "--window", description = "Requests open at once. Default: 1000.")
    int window = 1_000;

    @Mixin
    BusRounds rounds = new BusRounds();

    @Override
    public Integer call() throws Exception {
        try (var programs = new CPrograms()) {
            Path weirLoad = programs.build("requests_weir", "-lzmq");
            Path natsLoad = programs.build("requests_nats", "-lnats");
            rounds.compare(
                    () -> run(BusServer.weir(), weir -> weir.address("broker"), weirLoad),
                    "nats-server",
                    () -> run(BusServer.nats(), BusServer::natsUrl, natsLoad));
        }
        return 0;
    }

    private BusServer.Run run(BusServer server, Function<BusServer, String> address, Path load)
            throws IOException, InterruptedException {
        try (server) {
            BusServer.Run run = server.under(load, address.apply(server), window, rounds.warmUpSeconds, rounds.seconds);
            Report.require(run.figure("lost") == 0, "requests failed");
            return run;
        }
    }
}
