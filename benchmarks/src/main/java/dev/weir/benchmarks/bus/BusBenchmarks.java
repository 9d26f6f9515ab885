package dev.weir.benchmarks.bus;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Each scenario sets Weir's bus, in a 64 MB heap, against a peer. Messages have 100 bytes and cross loopback TCP. */
@Command(
        name = "bus",
        description = "The bus beside zmq_proxy and nats-server. Needs cc, libzmq3-dev, libnats-dev and nats-server.",
        sortOptions = false)
public final class BusBenchmarks implements Callable<Integer> {
    enum Scenario {
        PROXY,
        PACED,
        REQUESTS
    }

    @Parameters(
            paramLabel = "SCENARIO",
            description = {
                "proxy: libzmq's PUB and SUB, at full speed.",
                "paced: loss and latency at a fixed rate.",
                "requests: pipelined request and reply.",
                "Default: all three."
            })
    List<Scenario> scenarios = List.of(Scenario.values());

    @Option(names = "--quick", description = "Take under a minute, for rough figures.")
    boolean quick;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Load before the first round. Default: 10.")
    @Nullable
    Integer warmUpSeconds;

    @Option(names = "--rounds", paramLabel = "COUNT", description = "Default: 5; for paced, 1.")
    @Nullable
    Integer rounds;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "Of each round. Default: 4; for paced, 30.")
    @Nullable
    Integer seconds;

    @Option(names = "--rate", paramLabel = "COUNT", description = "Messages a second in paced. Default: 1000000.")
    int rate = 1_000_000;

    @Option(names = "--window", paramLabel = "COUNT", description = "Requests open at once. Default: 1000.")
    int window = 1_000;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (var programs = new CPrograms()) {
            for (Scenario scenario : scenarios) {
                switch (scenario) {
                    case PROXY -> proxy(programs, match(5, 4));
                    case PACED -> paced(programs, match(1, 30));
                    case REQUESTS -> requests(programs, match(5, 4));
                }
            }
        }
        return 0;
    }

    private static void proxy(CPrograms programs, Match match) throws IOException, InterruptedException {
        publish(programs, match, "proxy: one libzmq publisher at full speed, and one subscriber", "pubsub");
    }

    private void paced(CPrograms programs, Match match) throws IOException, InterruptedException {
        String title = "paced: " + positive("--rate", rate) + " messages a second, between bare sockets";
        publish(programs, match, title, "paced", rate);
    }

    private static void publish(CPrograms programs, Match match, String title, String generator, Object... more)
            throws IOException, InterruptedException {
        Load load = new Load(programs.build(generator, "-lzmq"));
        try (Server weir = Server.weir();
                Server peer = Server.zmqProxy(programs.build("zmq_proxy", "-lzmq"))) {
            match.play(
                    title,
                    new Contender(
                            weir,
                            load.with(weir.address("publish"), weir.address("subscribe"))
                                    .with(more)),
                    new Contender(
                            peer,
                            load.with(peer.address("publish"), peer.address("subscribe"))
                                    .with(more)));
        }
    }

    private void requests(CPrograms programs, Match match) throws IOException, InterruptedException {
        String title = "requests: one client with " + positive("--window", window) + " open, and a worker that echoes";
        Load onLibzmq = new Load(programs.build("requests_weir", "-lzmq"));
        Load onLibnats = new Load(programs.build("requests_nats", "-lnats"));
        try (Server weir = Server.weir();
                Server peer = Server.nats()) {
            match.play(
                    title,
                    new Contender(weir, onLibzmq.with(weir.address("broker"), window)),
                    new Contender(peer, onLibnats.with(peer.natsUrl(), window)));
        }
    }

    private Match match(int fullRounds, int fullSeconds) {
        return new Match(
                positive("--warm-up", warmUpSeconds != null ? warmUpSeconds : quick ? 2 : 10),
                positive("--rounds", rounds != null ? rounds : quick ? 1 : fullRounds),
                positive("--seconds", seconds != null ? seconds : quick ? 2 : fullSeconds));
    }

    private int positive(String option, int value) {
        if (value < 1) {
            throw new ParameterException(spec.commandLine(), option + " must be at least 1, not " + value);
        }
        return value;
    }
}
