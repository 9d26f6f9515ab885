package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.testkit.Folders;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Prerequisite;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.Nats;
import io.nats.client.api.PublishAck;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Debian's nats-server with a file store, fed by the official client. It is given its quickest ordinary arrangement:
 * one subject, few connections, and thousands of publications open at once.
 */
@SuppressWarnings("try") // Closing a NATS connection can be interrupted, which ends the run like any other failure.
final class JetStreamPeer implements Peer {
    static final String CAVEAT = "JetStream does not flush before it acknowledges, and forgets ids after two minutes";

    private static final String STREAM = "readings";
    // Below the 5,000 at which the client's outgoing queue is full.
    private static final int UNANSWERED = 4_000;

    private final Path folder = Files.createTempDirectory("weir-benchmark-");
    private final Writers writers = new Writers();
    private final JavaProcess server;
    private final String url;

    JetStreamPeer(int connections) throws IOException, InterruptedException, JetStreamApiException {
        Path program = Prerequisite.find("nats-server")
                .orElseThrow(() -> new IllegalStateException("this needs Debian's nats-server, or --no-peers"));
        server = JavaProcess.start(
                new ProcessBuilder(program.toString(), "-a", "127.0.0.1", "-p", "-1", "-js", "-sd", folder.toString()));
        server.await("Server is ready");
        url = "nats://" + server.await("client connections on (\\S+)");
        try (Connection nats = Nats.connect(url)) {
            nats.jetStreamManagement()
                    .addStream(StreamConfiguration.builder()
                            .name(STREAM)
                            .subjects(STREAM)
                            .storageType(StorageType.File)
                            .build());
        }
        writers.start(connections, () -> publish(UNANSWERED / connections));
    }

    private void publish(int window) throws Exception {
        byte[] payload = Workload.payload();
        var unanswered = new ArrayDeque<CompletableFuture<PublishAck>>();
        try (Connection nats = Nats.connect(url)) {
            JetStream stream = nats.jetStream();
            while (writers.goOn()) {
                while (unanswered.size() < window) {
                    long number = writers.take();
                    String id = Workload.ID_PREFIX + Workload.deviceOf(number) + "/" + Workload.timeMsOf(number);
                    for (int copies = Workload.isResent(number) ? 2 : 1; copies > 0; copies--) {
                        unanswered.add(stream.publishAsync(STREAM, new Headers().put("Nats-Msg-Id", id), payload));
                    }
                }
                collect(unanswered, unanswered.size() / 4 + 1);
            }
            collect(unanswered, unanswered.size());
        }
    }

    private void collect(ArrayDeque<CompletableFuture<PublishAck>> unanswered, int answers) throws Exception {
        // Waiting for the last one first spares a wake-up for each.
        unanswered.stream().limit(answers).reduce((earlier, later) -> later).ifPresent(CompletableFuture::join);
        for (int i = 0; i < answers; i++) {
            writers.count(unanswered.remove().get(1, TimeUnit.MINUTES).isDuplicate() ? 0 : 1);
        }
    }

    @Override
    public long done() throws Exception {
        return writers.done();
    }

    @Override
    public void stopAndAudit() throws Exception {
        writers.stop();
        try (Connection nats = Nats.connect(url)) {
            long stored = nats.jetStreamManagement()
                    .getStreamInfo(STREAM)
                    .getStreamState()
                    .getMsgCount();
            Report.require(
                    stored == done() && stored == writers.taken(),
                    writers.taken() + " readings were sent, " + done() + " acknowledged as new, " + stored + " stored");
            Report.line("    audit: %,d acknowledged and stored; %s", stored, CAVEAT);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        Folders.delete(folder);
    }
}
