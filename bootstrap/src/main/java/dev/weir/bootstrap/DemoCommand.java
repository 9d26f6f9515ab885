package dev.weir.bootstrap;

import dev.weir.application.Status;
import dev.weir.application.Weir;
import dev.weir.client.simulator.BadNetwork;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import dev.weir.client.simulator.FleetBuilder;
import dev.weir.client.simulator.FleetRegistration;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.tally.Tally;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Run a server and a simulated fleet on a bad network. On stopping, check that the feed has each"
                + " reading once.",
        sortOptions = false)
final class DemoCommand implements Action {
    private static final BadNetwork BAD_NETWORK = new BadNetwork(0.005, 0.005, 0.01);
    private static final int READINGS_PER_DEVICE_SECOND = 2;

    @Mixin
    FleetRun run = new FleetRun();

    @Option(names = "--devices", paramLabel = "COUNT", description = "Default: 1,000.")
    int devices = 1000;

    @Option(names = "--data", paramLabel = "DIR", description = "Keep the data here. Default: a temporary folder.")
    @Nullable
    Path data;

    @Option(names = "--db", paramLabel = "JDBC_URL", description = "Store in MariaDB. The demo's data stays there.")
    @Nullable
    String db;

    @Option(names = "--http-port", paramLabel = "PORT", description = "Default: any free port.")
    Port httpPort = Port.ANY;

    @Override
    public boolean run(PrintWriter out) throws IOException, InterruptedException {
        StopSignal stop = StopSignal.listen();
        try (var scratch = TemporaryFolder.create("weir-demo-");
                Server server = Server.start(options(data == null ? scratch.path() : data))) {
            server.describe(out);
            Server.fact(
                    out, "try", "curl -u :" + server.adminToken() + " '" + server.url() + "/feeds/readings?limit=1'");
            FleetBuilder fleet = Fleet.builder(server.devicePorts().get(0).address())
                    .devices(devices)
                    .secret(DataFolder.newToken())
                    .rate((double) devices * READINGS_PER_DEVICE_SECOND)
                    .answerTimeout(Duration.ofSeconds(3))
                    .badNetwork(BAD_NETWORK);
            FleetRegistration.register(server.url(), server.adminToken(), fleet);
            // What an earlier run left in staging is not this fleet's.
            server.weir().settle();
            FeedAudit audit = FeedAudit.begin(server.url(), server.adminToken());
            Tally before = server.weir().status().totals();
            return run.drive(fleet, audit, () -> progress(server.weir(), before), stop, out);
        }
    }

    private ServerOptions options(Path folder) {
        var options = new ServerOptions();
        options.store.data = folder;
        options.store.db = db;
        options.adminToken = DataFolder.newToken();
        options.network.httpPort = httpPort;
        options.network.tcpPort = Port.ANY;
        options.network.teltonikaPort = Port.OFF;
        return options;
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
