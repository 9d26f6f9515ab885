package dev.weir.benchmarks.ingest;

import static java.util.Objects.requireNonNull;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Loads each server by turns, so that a change in the machine's speed falls on all. */
@Command(
        name = "devices",
        header = "Acknowledged a second as devices really send, beside JetStream and Mosquitto.",
        description = {
            "Needs cc, nats-server, mosquitto and mosquitto-clients.",
            "",
            "One C client on one thread drives each server over loopback, with the same connections, window and 100 bytes"
                    + " of JSON. Each connection is a device that shows a secret, and refills its window with one write."
                    + " First 1,000 devices each wait for their answer, then 200 have 16 readings unanswered."
                    + " In between, the 1,000 send Weir half of what it took, on a fixed schedule, and each wait for an"
                    + " acknowledgement is timed from when its reading was due.",
            "",
            "Weir has full durability and a heap of 256 MB, in one process for its native protocol and one for MQTT. Each"
                    + " is measured for its first 10 s, and then warms up. It acknowledges what is flushed to staging, so"
                    + " its backlog may grow in a round. A run fails unless all that it acknowledged was stored once.",
            "",
            "JetStream has a file store and a Nats-Msg-Id on each message. Mosquitto has QoS 1, persistence, and an absent"
                    + " subscriber with no limit on its queue. Neither flushes before it acknowledges. Each starts anew"
                    + " for each round, and must then have all that it acknowledged.",
            "",
            "The servers take turns, each at rest during another's round. A figure is the median round.",
            ""
        },
        sortOptions = false)
public final class DevicesBenchmark implements Callable<Integer> {
    private static final FleetProgram.Shape LONE = FleetProgram.Shape.endless(1_000, 1);
    private static final FleetProgram.Shape PIPELINED = FleetProgram.Shape.endless(200, 16);
    private static final int COLD_SECONDS = 10;

    @Option(names = "--store", description = "sqlite, mariadb or postgresql. Default: sqlite.")
    Site.Engine engine = Site.Engine.SQLITE;

    @Option(names = "--rounds", description = "Of each rate, on each server. Default: 3.")
    int roundCount = 3;

    @Option(names = "--seconds", description = "Of each round. Default: 3.")
    int seconds = 3;

    @Option(
            names = "--warm-up",
            description = "Seconds of load on Weir after its first 10, for its compiler. Default: 25.")
    int warmUpSeconds = 25;

    @Option(names = "--lead-in", description = "Seconds of load before each round. Default: 1.")
    int leadInSeconds = 1;

    @Option(names = "--jfr", paramLabel = "DIR", description = "Record Weir's rounds there, a file for each.")
    @Nullable
    Path jfr;

    private final Options options = new Options();
    private final Rounds rounds = new Rounds(options);
    private final Results results = new Results();

    @Override
    public Integer call() throws Exception {
        Report.require(roundCount > 0 && seconds > 0, "--rounds and --seconds must be at least 1");
        options.seconds = seconds;
        options.rounds = roundCount;
        List<String> jvmOptions = new Profiler(jfr).jvmOptions();
        try (var nativeClient = new FleetProgram("native");
                var mqttClient = new FleetProgram("mqtt");
                var natsClient = new FleetProgram("nats");
                FleetNode nativeNode = FleetNode.forNative(engine, jvmOptions, LONE.devices())) {
            Figure nativeCold = startCold("Weir, native", nativeNode, nativeClient);
            try (FleetNode mqttNode = FleetNode.forMqtt(engine, jvmOptions)) {
                Figure mqttCold = startCold("Weir, MQTT", mqttNode, mqttClient);
                var overNative =
                        new Entrant("Weir, native", (label, shape) -> round(label, nativeNode, nativeClient, shape));
                var overMqtt = new Entrant("Weir, MQTT", (label, shape) -> round(label, mqttNode, mqttClient, shape));
                var jetStream = new Entrant("JetStream", (label, shape) -> round(NatsServer::new, natsClient, shape));
                var mosquitto = new Entrant("Mosquitto", (label, shape) -> round(Mosquitto::new, mqttClient, shape));
                List<Entrant> all = List.of(overNative, overMqtt, jetStream, mosquitto);

                Function<Entrant, Figure> lone = match(all, LONE);
                Figure nativeWait = p99AtHalf(lone.apply(overNative), nativeNode, nativeClient);
                Figure mqttWait = p99AtHalf(lone.apply(overMqtt), mqttNode, mqttClient);
                Function<Entrant, Figure> pipelined = match(all, PIPELINED);
                for (Entrant weir : List.of(overNative, overMqtt)) {
                    results.atLeast(lone.apply(weir), 1.2, lone.apply(jetStream));
                    results.atLeast(pipelined.apply(weir), 2, pipelined.apply(jetStream));
                }
                results.atLeast(nativeCold, 0.8, lone.apply(overNative));
                results.atLeast(mqttCold, 0.8, lone.apply(overMqtt));
                results.atMost(nativeWait, 25);
                results.atMost(mqttWait, 25);
                results.cost(lone.apply(overMqtt), lone.apply(mosquitto));
                results.atLeast(pipelined.apply(overMqtt), 1.5, pipelined.apply(mosquitto));
            }
        }
        return 0;
    }

    /** Returns the rate of lone readings from when the fleet begins to connect, and leaves the server warm. */
    private Figure startCold(String name, FleetNode weir, FleetProgram client) throws Exception {
        Report.line("%s: its first %d s, and %d s to warm up", name, COLD_SECONDS, warmUpSeconds);
        long start = System.nanoTime();
        try (FleetProcess fleet = weir.connect(client, LONE)) {
            rounds.run(fleet::acknowledged, COLD_SECONDS);
            double rate = fleet.acknowledged() / Report.secondsSince(start);
            rounds.run(fleet::acknowledged, warmUpSeconds);
            weir.audit(fleet);
            weir.awaitQuiet();
            return new Figure(name + ", in its first " + COLD_SECONDS + " s", Figure.PER_SECOND, List.of(rate)).print();
        }
    }

    private Figure p99AtHalf(Figure top, FleetNode weir, FleetProgram client) throws Exception {
        long rate = Math.round(top.median() / 2);
        String label = String.format(Locale.ROOT, "%s, acknowledgement p99 at %,d/s", top.label(), rate);
        Report.line("%s", label);
        try (FleetProcess fleet = weir.connect(client, LONE.at(rate))) {
            fleet.awaitOnline(LONE.devices());
            // What fell due while the fleet connected is sent in a burst, which this leaves out.
            rounds.run(fleet::acknowledged, seconds);
            fleet.waits();
            Figure p99 = rounds.repeat(label, " ms", () -> {
                rounds.perSecond(fleet::acknowledged);
                FleetProcess.Waits waits = fleet.waits();
                Report.line(
                        "    median %.1f ms, p99 %.1f ms, max %.1f ms",
                        waits.medianMs(), waits.p99Ms(), waits.mostMs());
                return waits.p99Ms();
            });
            weir.audit(fleet);
            weir.awaitQuiet();
            return p99;
        }
    }

    private Function<Entrant, Figure> match(List<Entrant> entrants, FleetProgram.Shape shape) throws Exception {
        String load = String.format(Locale.ROOT, ", %,d devices with %d unanswered", shape.devices(), shape.window());
        var figures = new LinkedHashMap<Entrant, Figure>();
        for (int number = 1; number <= roundCount; number++) {
            for (Entrant entrant : entrants) {
                Figure figure = figures.computeIfAbsent(
                        entrant, first -> new Figure(first.name + load, Figure.PER_SECOND, new ArrayList<>()));
                String label = figure.label() + ", round " + number;
                Report.line("%s", label);
                figure.values().add(entrant.round.rate(label, shape));
            }
        }
        figures.values().forEach(Figure::print);
        return entrant -> requireNonNull(figures.get(entrant));
    }

    private double round(String label, FleetNode weir, FleetProgram client, FleetProgram.Shape shape) throws Exception {
        try (FleetProcess fleet = weir.connect(client, shape)) {
            Figure rate = new Profiler(jfr)
                    .record(
                            weir.node().handle(),
                            label,
                            () -> new Figure(label, Figure.PER_SECOND, List.of(rate(fleet, shape))));
            weir.audit(fleet);
            weir.awaitQuiet();
            return rate.median();
        }
    }

    private double round(Callable<FleetServer> newPeer, FleetProgram client, FleetProgram.Shape shape)
            throws Exception {
        try (FleetServer peer = newPeer.call();
                FleetProcess fleet = peer.connect(client, shape)) {
            double rate = rate(fleet, shape);
            peer.audit(fleet);
            return rate;
        }
    }

    private double rate(FleetProcess fleet, FleetProgram.Shape shape) throws Exception {
        fleet.awaitOnline(shape.devices());
        rounds.run(fleet::acknowledged, leadInSeconds);
        double rate = rounds.perSecond(fleet::acknowledged);
        int reconnections = fleet.counts().reconnections();
        if (reconnections > 0) {
            Report.line("    %,d reconnections", reconnections);
        }
        return rate;
    }

    private record Entrant(String name, Round round) {}

    private interface Round {
        double rate(String label, FleetProgram.Shape shape) throws Exception;
    }
}
