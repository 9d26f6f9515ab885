package dev.weir.adapters.cli.demo;

import dev.weir.adapters.cli.options.Port;
import dev.weir.adapters.cli.store.DataFolder;
import dev.weir.adapters.cli.store.StoreOptions;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Failures;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.StopSignal;
import dev.weir.application.Status;
import dev.weir.application.Weir;
import dev.weir.client.simulator.AdminApi;
import dev.weir.client.simulator.BadNetwork;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import dev.weir.client.simulator.FleetBuilder;
import dev.weir.client.simulator.FleetRegistration;
import dev.weir.client.simulator.MqttFleet;
import dev.weir.domain.device.SecretHash;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.source.Source;
import dev.weir.support.formats.sources.Formats;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description =
                "Run a server, its console and a simulated fleet on a bad network. On stopping, check that the feed has each"
                        + " reading once.",
        sortOptions = false)
public final class DemoCommand implements Action {
    private static final BadNetwork BAD_NETWORK = new BadNetwork(0.005, 0.005, 0.01);
    private static final int READINGS_PER_DEVICE_SECOND = 2;
    private static final int RECORDS_PER_FRAME = 50;
    private static final int MQTT_DEVICES = 10;
    private static final String MQTT_SOURCE = "plugs";
    private static final int SLOWDOWN = 4;
    // Far below a real server's limit, so that pacing begins within seconds of the slowdown.
    private static final int BACKLOG_SECONDS = 15;
    private static final long MIN_BACKLOG_LIMIT = 1000;
    private static final int REMINDER_SECONDS = 20;

    @Mixin
    FleetRun run = new FleetRun();

    @Option(
            names = "--devices",
            paramLabel = "COUNT",
            description = "Those on the native protocol; ten more use MQTT. Default: 1,000.")
    int devices = 1000;

    @Option(names = "--data", paramLabel = "DIR", description = "Keep the data here. Default: a temporary folder.")
    @Nullable
    Path data;

    @Option(
            names = "--db",
            paramLabel = "JDBC_URL",
            description = "Store in PostgreSQL or MariaDB. The demo's data stays there.")
    @Nullable
    String db;

    @Option(names = "--http-port", paramLabel = "PORT", description = "Default: any free port.")
    Port httpPort = Port.ANY;

    @Option(
            names = "--slow-after",
            paramLabel = "SECONDS",
            description = "Slow the database after this long, as the console's button does. Default: never.")
    long slowAfter = Long.MAX_VALUE;

    @Option(names = "--slow-for", paramLabel = "SECONDS", description = "Restore it after this long. Default: 25.")
    long slowFor = 25;

    private final DemoServer.Starter starter;
    private long second;

    public DemoCommand(DemoServer.Starter starter) {
        this.starter = starter;
    }

    @Override
    @SuppressWarnings("try") // The misbehaving devices need only be running.
    public boolean run(PrintWriter out) throws IOException, InterruptedException {
        StopSignal stop = StopSignal.listen();
        String token = DataFolder.newToken();
        var database = new SlowDatabase((int) Math.max(1, rate() / SLOWDOWN));
        try (var scratch = TemporaryFolder.create("weir-demo-");
                DemoServer server = starter.start(settings(data == null ? scratch.path() : data, token, database))) {
            server.describe(out);
            Output.fact(out, "try", "curl -u :" + token + " '" + server.url() + "/feeds/readings?limit=1'");
            // A browser does not send the fragment, so the token stays out of logs.
            String console = server.url() + "/#token=" + token + "&demo";
            Output.fact(out, "console", console);
            InetSocketAddress devicePort = server.deviceAddress();
            FleetBuilder fleet = Fleet.builder(devicePort)
                    .devices(devices)
                    .secret(DataFolder.newToken())
                    .rate((double) rate())
                    .recordsPerFrame(RECORDS_PER_FRAME)
                    .answerTimeout(Duration.ofSeconds(3))
                    .badNetwork(BAD_NETWORK);
            var api = new AdminApi(server.url(), token);
            FleetRegistration.register(api, fleet);
            // What an earlier run left in staging is not this fleet's.
            server.weir().settle();
            FeedAudit audit = FeedAudit.begin(api);
            Tally before = server.weir().status().totals();
            try (var misbehaving = new MisbehavingDevices(devicePort);
                    MqttFleet plugs = startMqttFleet(server)) {
                return run.drive(
                        fleet,
                        plugs,
                        audit,
                        () -> eachSecond(server.weir(), before, database, console),
                        () -> database.slow(false),
                        stop,
                        out);
            }
        }
    }

    private static MqttFleet startMqttFleet(DemoServer server) {
        String secret = DataFolder.newToken();
        Source source = Source.of(MQTT_SOURCE, Formats.of("json", Map.of("time", MqttFleet.TIME_POINTER)))
                .withTopic(MqttFleet.TOPIC)
                .withSecret(secret);
        server.weir().sources().replaceAll(List.of(source));
        return MqttFleet.start(server.mqttAddress(), MQTT_SOURCE, secret, MQTT_DEVICES);
    }

    private long rate() {
        return (long) devices * READINGS_PER_DEVICE_SECOND;
    }

    private DemoServer.Settings settings(Path folder, String token, SlowDatabase database) {
        long maxBacklog = Math.max(MIN_BACKLOG_LIMIT, rate() * BACKLOG_SECONDS);
        return new DemoServer.Settings(
                StoreOptions.at(folder, db),
                token,
                httpPort,
                maxBacklog,
                database::around,
                routes -> new SlowdownRoute(database, SecretHash.of(token), routes));
    }

    /** Slows or restores the database when the flags say so, and returns the server's part of this second's line. */
    private String eachSecond(Weir weir, Tally before, SlowDatabase database, String console) {
        second++;
        if (second == Math.max(1, slowAfter) || second - slowFor == Math.max(1, slowAfter)) {
            database.slow(second - slowFor < Math.max(1, slowAfter));
        }
        String line = progress(weir, before) + (database.isSlow() ? " | database slowed" : "");
        return second % REMINDER_SECONDS == 0 ? line + System.lineSeparator() + "The console is at " + console : line;
    }

    private static String progress(Weir weir, Tally before) {
        try {
            Status status = weir.status();
            return String.format(
                    Locale.ROOT,
                    " | stored %,d, duplicates %,d, backlog %,d",
                    status.totals().stored() - before.stored(),
                    status.totals().duplicates() - before.duplicates(),
                    status.backlog());
        } catch (StorageException e) {
            return " | " + Failures.describe(e);
        }
    }
}
