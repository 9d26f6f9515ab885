package dev.weir.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "bus-proxy", description = "Messages delivered a second between libzmq sockets, beside zmq_proxy.")
final class BusProxyBenchmark implements Callable<Integer> {
    @Mixin
    BusRounds rounds = new BusRounds();

    @Override
    public Integer call() throws Exception {
        try (var programs = new CPrograms()) {
            Path load = programs.build("pubsub", "-lzmq");
            Path proxy = programs.build("zmq_proxy", "-lzmq");
            rounds.compare(() -> run(BusServer.weir(), load), "zmq_proxy", () -> run(BusServer.zmqProxy(proxy), load));
        }
        return 0;
    }

    private BusServer.Run run(BusServer server, Path load) throws IOException, InterruptedException {
        try (server) {
            return server.under(
                    load, server.address("publish"), server.address("subscribe"), rounds.warmUpSeconds, rounds.seconds);
        }
    }
}
