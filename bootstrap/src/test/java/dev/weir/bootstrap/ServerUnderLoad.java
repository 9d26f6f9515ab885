package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.client.simulator.BadNetwork;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Weir in a process of its own, with a fleet that keeps sending whatever is done to it. */
final class ServerUnderLoad implements AutoCloseable {

    private final Path data;
    private final Object[] flags;
    private final Api api;
    private final Load load;
    private JavaProcess process;

    ServerUnderLoad(Path data, Object... store) throws IOException {
        this.data = data;
        this.flags = Stream.concat(
                        Stream.of(store),
                        Stream.of(
                                "--unknown-devices",
                                "register",
                                "--http-port",
                                Ports.free(),
                                "--tcp-port",
                                Ports.free()))
                .toArray();
        this.process = WeirProcess.serve(data, flags);
        this.api = WeirProcess.api(process, data);
        this.load = new Load(WeirProcess.nativePort(process), BadNetwork.NONE, api, () -> process.output());
    }

    ProcessHandle handle() {
        return process.handle();
    }

    void awaitFlow() {
        load.awaitFlow();
    }

    void killAndRestart() throws IOException {
        process.close();
        process = WeirProcess.serve(data, flags);
    }

    /** Checks that Weir shows an outage while it lasts, and ends it with no help. */
    void rideOut(Step begin, Step end) throws Exception {
        awaitFlow();
        boolean first = warnings() == 0;
        long warningsBefore = warnings();
        long busyBefore = load.counts().busy();

        begin.run();
        load.awaitThat("/health fails", () -> health() == 503);
        load.awaitThat("devices are told to wait", () -> load.counts().busy() > busyBefore);
        end.run();
        load.awaitThat("/health returns", () -> health() == 200);
        awaitFlow();

        // An outage that follows another within a minute gets no entry of its own.
        assertThat(warnings() - warningsBefore).as(process.output()).isBetween(first ? 1L : 0L, 1L);
        assertThat(process.output()).contains("storage works again").doesNotContain(" ERROR ", "\tat ");
    }

    void assertEachReadingIsStoredOnce(String fault) throws Exception {
        load.assertEachReadingIsStoredOnce(fault);
    }

    @Override
    public void close() throws IOException {
        load.close();
        process.close();
    }

    private int health() throws Exception {
        return api.send("GET", "/health", "").statusCode();
    }

    private long warnings() {
        return process.output().lines().filter(line -> line.contains(" WARN ")).count();
    }

    /** Begins or ends an outage. */
    interface Step {
        void run() throws Exception;
    }
}
