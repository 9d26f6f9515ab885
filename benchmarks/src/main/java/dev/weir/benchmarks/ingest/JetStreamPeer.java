package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.io.IOException;

/**
 * Debian's nats-server with a file store. It is given its quickest ordinary arrangement: one subject, few connections,
 * and thousands of publications open at once.
 */
final class JetStreamPeer implements Peer {
    static final String CAVEAT = "JetStream does not flush before it acknowledges, and forgets ids after two minutes";

    private static final int UNANSWERED = 4_000;

    private final NatsServer server = new NatsServer();
    private final Writers writers = new Writers();

    JetStreamPeer(int connections) throws IOException {
        writers.start(connections, () -> publish(UNANSWERED / connections));
    }

    private void publish(int window) throws IOException {
        byte[] payload = Workload.payload();
        try (NatsLink nats = server.link()) {
            int unanswered = 0;
            while (writers.goOn()) {
                while (unanswered < window) {
                    long number = writers.take();
                    String id = Workload.ID_PREFIX + Workload.deviceOf(number) + "/" + Workload.timeMsOf(number);
                    for (int copies = Workload.isResent(number) ? 2 : 1; copies > 0; copies--) {
                        nats.publish(NatsServer.STREAM, id, payload);
                        unanswered++;
                    }
                }
                nats.flush();
                unanswered -= collect(nats, unanswered / 4 + 1);
            }
            collect(nats, unanswered);
        }
    }

    private int collect(NatsLink nats, int answers) throws IOException {
        for (int i = 0; i < answers; i++) {
            writers.count(nats.nextAnswer().contains("\"duplicate\"") ? 0 : 1);
        }
        return answers;
    }

    @Override
    public long done() throws Exception {
        return writers.done();
    }

    @Override
    public void stopAndAudit() throws Exception {
        writers.stop();
        long stored = server.stored();
        Report.require(
                stored == done() && stored == writers.taken(),
                writers.taken() + " readings were sent, " + done() + " acknowledged as new, " + stored + " stored");
        Report.line("    audit: %,d acknowledged and stored; %s", stored, CAVEAT);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
