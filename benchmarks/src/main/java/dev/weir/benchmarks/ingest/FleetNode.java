package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Node;
import dev.weir.benchmarks.Site;
import dev.weir.bootstrap.store.Store;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The stock server on a new store, for fleets that come one after another. */
public final class FleetNode implements FleetServer {
    private static final String SOURCES = """
            [%s]
            secret = "%s"
            device-prefix = "%s"
            topic = "fleet/{device}"
            time = "/time"
            """.formatted(FleetProgram.USER, FleetProgram.PASSWORD, Workload.ID_PREFIX);
    private static final double QUIET_CORES = 0.15;
    private static final int QUIET_MS = 250;

    private final Site site;
    private final Node node;
    private final int port;
    private long startMs = Workload.START.toEpochMilli();
    private long stored;
    private long position;

    private FleetNode(Site site, Node node, int port) {
        this.site = site;
        this.node = node;
        this.port = port;
    }

    /** Starts one with an MQTT port, and a source that checks the fleet's secret. */
    public static FleetNode forMqtt(Site.Engine engine, List<String> jvmOptions, String... flags) throws IOException {
        var site = new Site(engine);
        int port = Ports.free();
        Path sources = Files.writeString(site.folder().resolve("sources.toml"), SOURCES);
        var all = new ArrayList<>(List.of("--mqtt-port", Integer.toString(port), "--sources", sources.toString()));
        all.addAll(List.of(flags));
        return new FleetNode(site, new Node(site, jvmOptions, all.toArray(String[]::new)), port);
    }

    /** Starts one for the native protocol, in whose store each device has a secret. */
    static FleetNode forNative(Site.Engine engine, List<String> jvmOptions, int devices) throws IOException {
        var site = new Site(engine);
        try (Store store = site.open()) {
            List<Device> fleet = IntStream.range(0, devices)
                    .mapToObj(number -> Device.plain(DeviceId.of(Workload.ID_PREFIX + number), 0)
                            .withSecret(FleetProgram.PASSWORD))
                    .toList();
            store.storage().registry().registerAbsent(fleet, 0);
        }
        var node = new Node(site, jvmOptions);
        return new FleetNode(site, node, node.nativeAddress().getPort());
    }

    public Node node() {
        return node;
    }

    /** Starts a fleet whose readings are later than any audited so far. */
    @Override
    public FleetProcess connect(FleetProgram program, FleetProgram.Shape shape) throws IOException {
        return program.start(port, shape, startMs);
    }

    /** Lets the fleet finish, and waits until the server has stored as many readings as it acknowledged. */
    public void awaitStored(FleetProcess fleet) throws Exception {
        long acknowledged = Arrays.stream(fleet.finish()).sum();
        Rounds.await(() -> node.status().required("stored").asLong(), stored + acknowledged);
    }

    /** Fails unless the readings stored since the last audit are just those that the fleet had acknowledged. */
    @Override
    public void audit(FleetProcess fleet) throws Exception {
        awaitStored(fleet);
        Rounds.await(() -> -node.status().required("backlog").asLong(), 0);
        int[] acknowledged = fleet.finish();
        long stepMs = Workload.STEP.toMillis();
        Checksum.of(acknowledged).requireStored(site, position, "(reading_time - " + startMs + ") / " + stepMs);
        position = site.number("SELECT MAX(position) FROM readings");
        stored += Arrays.stream(acknowledged).sum();
        startMs += stepMs * Arrays.stream(acknowledged).max().orElseThrow();
    }

    /** Waits until the server's threads rest, so that none of their work falls into a peer's round. */
    void awaitQuiet() throws Exception {
        Rounds.await(() -> isQuiet() ? 1 : 0, 1);
    }

    private boolean isQuiet() throws InterruptedException {
        double before = CpuUse.secondsOf(node.handle());
        TimeUnit.MILLISECONDS.sleep(QUIET_MS);
        return CpuUse.secondsOf(node.handle()) - before < QUIET_CORES * QUIET_MS / 1000;
    }

    @Override
    public void close() throws IOException {
        try (site) {
            node.close();
        }
    }
}
