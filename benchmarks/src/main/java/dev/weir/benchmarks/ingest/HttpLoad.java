package dev.weir.benchmarks.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.benchmarks.Report;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Locale;

/**
 * Posts the workload from one thread, with one request open on each connection. A request costs it one write and one
 * read. Any answer but a 202 without a body ends the run.
 */
final class HttpLoad implements Progress {
    // A device without a secret keeps to one transport, so these are others. The audit needs a prefix of the same
    // length.
    private static final byte[] PATH = bytes("POST /devices/" + Workload.ID_PREFIX.toUpperCase(Locale.ROOT));
    private static final byte[] HEADERS = bytes("/readings HTTP/1.1\r\nHost: localhost\r\n"
            + "Content-Type: application/json\r\nContent-Length: " + Workload.PAYLOAD_BYTES + "\r\nWeir-Time: ");
    private static final byte[] BODY = bytes("\r\n\r\n" + new String(Workload.payload(), ISO_8859_1));
    private static final ByteBuffer ACCEPTED = ByteBuffer.wrap(bytes("HTTP/1.1 202"));
    private static final int BLANK_LINE = 0x0D0A0D0A;
    private static final int BUFFER_BYTES = 1024;

    private final Writers writers = new Writers();
    private final Checksum acknowledged = new Checksum();
    private final ByteBuffer request = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private final long startMs;

    HttpLoad(URI server, Instant start) {
        startMs = start.toEpochMilli();
        writers.start(1, () -> run(new InetSocketAddress(server.getHost(), server.getPort())));
    }

    @Override
    public long done() throws Exception {
        return writers.done();
    }

    /** Waits for the open requests, and returns all that was acknowledged. */
    Checksum stop() throws Exception {
        writers.stop();
        return acknowledged;
    }

    /** Returns SQL for the sequence of a stored reading, which has no message id. */
    String sequenceSql() {
        return "(reading_time - " + startMs + ") / " + Workload.STEP.toMillis();
    }

    private void run(InetSocketAddress address) throws IOException {
        try (Selector selector = Selector.open()) {
            for (int i = 0; i < Workload.CONNECTIONS; i++) {
                new Client(address, selector).sendNext();
            }
            var ready = new ArrayDeque<SelectionKey>();
            while (!selector.keys().isEmpty()) {
                selector.select(ready::add, Rounds.POLL_MS);
                for (SelectionKey key = ready.poll(); key != null; key = ready.poll()) {
                    ((Client) key.attachment()).read();
                }
            }
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private final class Client {
        private final SocketChannel socket;
        private final ByteBuffer answer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        private long number;
        private boolean resending;

        Client(InetSocketAddress address, Selector selector) throws IOException {
            socket = SocketChannel.open(address).setOption(StandardSocketOptions.TCP_NODELAY, true);
            socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
        }

        void read() throws IOException {
            Report.require(socket.read(answer) >= 0, "the server closed a connection");
            int length = answer.position();
            if (length < ACCEPTED.remaining()) {
                return;
            }
            if (!answer.slice(0, ACCEPTED.remaining()).equals(ACCEPTED)) {
                throw new IOException("the server answered " + ISO_8859_1.decode(answer.flip()));
            }
            if (answer.getInt(length - Integer.BYTES) == BLANK_LINE) {
                answer.clear();
                onAccepted();
            }
        }

        private void onAccepted() throws IOException {
            if (!resending) {
                acknowledged.add(Workload.deviceOf(number), Workload.sequenceOf(number));
                writers.count(1);
            }
            resending = !resending && Workload.isResent(number);
            if (resending) {
                send();
            } else if (writers.goOn()) {
                sendNext();
            } else {
                socket.close();
            }
        }

        void sendNext() throws IOException {
            number = writers.take();
            send();
        }

        private void send() throws IOException {
            long timeMs = startMs + Workload.sequenceOf(number) * Workload.STEP.toMillis();
            request.clear().put(PATH).put(bytes(Integer.toString(Workload.deviceOf(number))));
            request.put(HEADERS).put(bytes(Long.toString(timeMs))).put(BODY);
            socket.write(request.flip());
            Report.require(!request.hasRemaining(), "an empty socket did not take a whole request");
        }
    }
}
