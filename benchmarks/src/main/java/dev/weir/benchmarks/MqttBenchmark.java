package dev.weir.benchmarks;

import dev.weir.benchmarks.ingest.FleetProgram;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "mqtt",
        header = "MQTT: the retry storm, and idle connections. For its rates, see devices.",
        description = {
            "Needs cc, procps, and a limit of over 10,000 open files.",
            "",
            "One C client on one thread drives Weir over loopback: MQTT 3.1.1, QoS 1, a password, and 100 bytes"
                    + " of JSON. Each connection is a device, which refills its window with one write. After a close, or a"
                    + " login or ping that is unanswered for the keep-alive, it reconnects and resends what was not"
                    + " acknowledged. It waits 1 s first, and twice as long after each failure.",
            "",
            "Weir has full durability and a heap of 256 MB. Its source checks the secret, and takes the device from the"
                    + " topic and the time from the payload. A run fails unless all that it acknowledged was stored once.",
            "",
        },
        sortOptions = false)
final class MqttBenchmark implements Callable<Integer> {
    @Parameters(
            paramLabel = "PART",
            description = {
                "storm: 10,000 devices connect at once and send their backlogs, 16 in flight, to a new JVM whose store is slowed."
                        + " --max-backlog is 20 s of its capacity. Rates are over the whole run.",
                "idle: 10,000 connections that only ping, with a keep-alive of a third of --idle. Heap is what a full collection leaves.",
                "Default: both."
            })
    List<Part> parts = List.of(Part.values());

    @Option(names = "--store", description = "sqlite, mariadb or postgresql. Default: sqlite.")
    Site.Engine engine = Site.Engine.SQLITE;

    @Mixin
    MqttStorm storm = new MqttStorm();

    @Mixin
    MqttIdle idle = new MqttIdle();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        if (IntStream.of(storm.capacity, storm.backlog, storm.keepAliveSeconds, idle.seconds)
                .anyMatch(value -> value < 1)) {
            throw new ParameterException(
                    spec.commandLine(), "--capacity, --backlog, --keep-alive and --idle must be at least 1");
        }
        try (var program = new FleetProgram("mqtt")) {
            if (parts.contains(Part.STORM)) {
                storm.measure(program, engine);
            }
            if (parts.contains(Part.IDLE)) {
                idle.measure(program, engine);
            }
        }
        return 0;
    }

    enum Part {
        STORM,
        IDLE
    }
}
