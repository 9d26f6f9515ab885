package dev.weir.benchmarks.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.benchmarks.Report;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;

/**
 * As much of the NATS protocol as publishing needs. The official Java client takes twice the server's CPU time, so on
 * shared cores it would hold JetStream back.
 */
final class NatsLink implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int PATIENCE_MS = 60_000;

    private final Socket socket;
    private final OutputStream out;
    private final BufferedReader in;
    private final String inbox;

    NatsLink(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(PATIENCE_MS);
        out = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES);
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1), BUFFER_BYTES);
        inbox = "inbox" + socket.getLocalPort();
        write("CONNECT {\"verbose\":false,\"headers\":true,\"user\":\"%s\",\"pass\":\"%s\"}\r\n"
                .formatted(FleetProgram.USER, FleetProgram.PASSWORD));
        write("SUB " + inbox + " 1\r\n");
    }

    /** Adds a message to those that the next flush sends. */
    void publish(String subject, String id, byte[] payload) throws IOException {
        String headers = "NATS/1.0\r\nNats-Msg-Id: " + id + "\r\n\r\n";
        int bytes = headers.length() + payload.length;
        write("HPUB " + subject + " " + inbox + " " + headers.length() + " " + bytes + "\r\n" + headers);
        out.write(payload);
        write("\r\n");
    }

    void flush() throws IOException {
        out.flush();
    }

    /** Calls JetStream's API, while no publication is open. */
    JsonNode call(String operation, String json) throws IOException {
        write("PUB $JS.API." + operation + " " + inbox + " " + json.length() + "\r\n" + json + "\r\n");
        flush();
        return new ObjectMapper().readTree(nextAnswer());
    }

    /** Returns the next answer, which is one line of JSON, and fails if it is an error. */
    String nextAnswer() throws IOException {
        for (String line = nextLine(); !line.startsWith("MSG "); line = nextLine()) {
            if (line.equals("PING")) {
                write("PONG\r\n");
                flush();
            } else {
                Report.require(line.startsWith("INFO "), line);
            }
        }
        String answer = nextLine();
        Report.require(!answer.contains("\"error\""), answer);
        return answer;
    }

    private String nextLine() throws IOException {
        return Objects.requireNonNull(in.readLine(), "nats-server closed the connection");
    }

    private void write(String text) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
