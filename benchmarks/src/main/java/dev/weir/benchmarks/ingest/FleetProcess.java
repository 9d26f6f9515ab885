package dev.weir.benchmarks.ingest;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A running {@link FleetProgram}, which is asked for its counts as fleet.c describes. */
public final class FleetProcess implements AutoCloseable {
    private final Process process;

    FleetProcess(Process process) {
        this.process = process;
    }

    public Counts counts() throws IOException {
        int[] counts = ask('c');
        return new Counts(counts[0], counts[1], counts[2], counts[3]);
    }

    long acknowledged() throws IOException {
        return counts().acknowledged();
    }

    /** Returns the waits for the acknowledgements since the last call, of a fleet that has a rate. */
    Waits waits() throws IOException {
        int[] micros = ask('w');
        return new Waits(micros[0] / 1000.0, micros[1] / 1000.0, micros[2] / 1000.0);
    }

    public void awaitOnline(int devices) throws Exception {
        Rounds.await(() -> counts().online(), devices);
    }

    public void awaitAcknowledged(long readings) throws Exception {
        Rounds.await(this::acknowledged, readings);
    }

    /** Sends no new readings, waits for those in flight, and returns how many of each device were acknowledged. */
    int[] finish() throws Exception {
        ask('s');
        Rounds.await(() -> -counts().inFlight(), 0);
        return ask('d');
    }

    private int[] ask(char command) throws IOException {
        process.getOutputStream().write(command);
        process.getOutputStream().flush();
        String answer = process.inputReader(StandardCharsets.US_ASCII).readLine();
        if (answer == null) {
            throw new IOException("the load generator has ended");
        }
        return Arrays.stream(answer.split(" ")).mapToInt(Integer::parseInt).toArray();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    record Waits(double medianMs, double p99Ms, double mostMs) {}

    /** Each new attempt to connect counts as a reconnection, whether or not it succeeds. */
    public record Counts(int acknowledged, int inFlight, int online, int reconnections) {}
}
