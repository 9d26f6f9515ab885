package dev.weir.adapters.cli.demo;

import dev.weir.adapters.cli.admin.ClientOptions;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.StopSignal;
import dev.weir.client.simulator.AdminApi;
import dev.weir.client.simulator.BadNetwork;
import dev.weir.client.simulator.FeedAudit;
import dev.weir.client.simulator.Fleet;
import dev.weir.client.simulator.FleetBuilder;
import dev.weir.client.simulator.FleetRegistration;
import dev.weir.domain.internal.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description = "Drive a simulated fleet at a server, over the native protocol without TLS.",
        sortOptions = false)
public final class SimulateCommand implements Action {
    @Option(names = "--target", paramLabel = "HOST:PORT", description = "The native port. Default: 127.0.0.1:5050.")
    String target = "127.0.0.1:5050";

    @Mixin
    FleetRun run = new FleetRun();

    @Option(names = "--devices", paramLabel = "COUNT", description = "Default: 100.")
    int devices = 100;

    @Option(names = "--id-prefix", paramLabel = "TEXT", description = "Comes before a device's number. Default: sim-.")
    String idPrefix = "sim-";

    @Option(names = "--secret", paramLabel = "TEXT", description = "What each device shows. Default: none.")
    String secret = "";

    @Option(names = "--rate", paramLabel = "N", description = "Readings a second in all. Default: one for each device.")
    @Nullable
    Double rate;

    @Option(names = "--backlog", paramLabel = "N", description = "Readings that each device starts with. Default: 0.")
    int backlog;

    @Option(names = "--payload-bytes", paramLabel = "BYTES", description = "Default: 100.")
    int payloadBytes = 100;

    @Option(
            names = "--faults",
            paramLabel = "SHARE",
            description = "The share of frames corrupted, of frames cut, and of acknowledgements lost. Default: 0.")
    double faults;

    @Option(names = "--ignore-hints", description = "Send on at once when asked to pause or come back later.")
    boolean ignoreHints;

    @Option(
            names = "--audit",
            description = "Register the devices first, and at the end check that the feed has each reading once.")
    boolean audited;

    @Mixin
    ClientOptions server = new ClientOptions();

    @Override
    public boolean run(PrintWriter out) throws IOException, InterruptedException {
        FleetBuilder fleet = Fleet.builder(address())
                .devices(devices)
                .idPrefix(idPrefix)
                .secret(secret)
                .backlog(backlog)
                .payloadBytes(payloadBytes)
                .badNetwork(new BadNetwork(faults, faults, faults))
                .obeyHints(!ignoreHints);
        Optional.ofNullable(rate).ifPresent(fleet::rate);
        FeedAudit audit = null;
        if (audited) {
            var api = new AdminApi(server.http(), server.url(), server.adminToken());
            FleetRegistration.register(api, fleet);
            audit = FeedAudit.begin(api);
        }
        return run.drive(fleet, null, audit, () -> "", () -> {}, StopSignal.listen(), out);
    }

    private InetSocketAddress address() {
        Matcher parts = Pattern.compile("(?:tcp://)?([^/]+):(\\d{1,5})/?").matcher(target.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("--target: " + Text.quote(target) + " is not HOST:PORT");
        }
        return new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    }
}
