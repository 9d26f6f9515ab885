package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.ScratchFolder;
import dev.weir.benchmarks.bus.BusBenchmarks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The load generator fleet.c, built for one protocol in a temporary folder. */
public final class FleetProgram implements AutoCloseable {
    static final String USER = "fleet";
    static final String PASSWORD = "a-secret-for-the-benchmark";

    private final ScratchFolder folder = new ScratchFolder();
    private final Path program = folder.path().resolve("fleet");

    /** Links the event loop with the C file of this name, which implements protocol.h. */
    public FleetProgram(String protocol) throws IOException, InterruptedException {
        unpack(BusBenchmarks.class, "load.h");
        unpack(FleetProgram.class, "protocol.h");
        Tool.run(
                Tool.find("cc", "gcc"),
                "-O2",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-o" + program,
                unpack(FleetProgram.class, "fleet.c"),
                unpack(FleetProgram.class, protocol + ".c"));
    }

    FleetProcess start(int port, Shape shape, long startMs) throws IOException {
        return new FleetProcess(Tool.command(
                        program,
                        port,
                        USER,
                        PASSWORD,
                        shape.keepAliveSeconds(),
                        shape.devices(),
                        shape.window(),
                        shape.readingsEach(),
                        startMs,
                        Workload.STEP.toMillis(),
                        shape.rate())
                .start());
    }

    private Path unpack(Class<?> neighbour, String name) throws IOException {
        try (InputStream source = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
            return Files.write(folder.path().resolve(name), source.readAllBytes());
        }
    }

    @Override
    public void close() {
        folder.close();
    }

    /**
     * What a fleet sends. Each device has a connection of its own, with a window of readings in flight.
     *
     * @param rate the whole fleet's readings a second, on a fixed schedule; 0 for as many as are acknowledged
     */
    public record Shape(int devices, int window, long readingsEach, int keepAliveSeconds, long rate) {
        /** The default of Paho, MQTT.js and mosquitto_pub. */
        public static final int USUAL_KEEP_ALIVE_SECONDS = 60;

        public Shape(int devices, int window, long readingsEach, int keepAliveSeconds) {
            this(devices, window, readingsEach, keepAliveSeconds, 0);
        }

        Shape at(long perSecond) {
            return new Shape(devices, window, readingsEach, keepAliveSeconds, perSecond);
        }

        static Shape endless(int devices, int window) {
            return new Shape(devices, window, Long.MAX_VALUE, USUAL_KEEP_ALIVE_SECONDS);
        }
    }
}
