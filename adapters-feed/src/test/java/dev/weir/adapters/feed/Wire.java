package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A bare connection to a node, for clients that no HTTP library would be. */
final class Wire implements AutoCloseable {
    final Socket socket = new Socket();

    Wire(Node node) throws IOException {
        socket.setReceiveBufferSize(64 * 1024);
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress("127.0.0.1", node.port));
    }

    /** The request line is given without the mount point, as in {@code GET /feeds HTTP/1.1}. */
    Wire request(String line, String... headers) throws IOException {
        var head = new StringBuilder(line.replaceFirst(" ", " /iot"));
        head.append("\r\nHost: weir\r\nAuthorization: Bearer " + Node.ADMIN + "\r\n");
        for (String header : headers) {
            head.append(header).append("\r\n");
        }
        return write(head + "\r\n");
    }

    Wire write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    /** Reads up to the end of the text, and no further. */
    void readUntil(String text) throws IOException {
        var read = new StringBuilder();
        while (read.indexOf(text, read.length() - text.length()) < 0) {
            int next = socket.getInputStream().read();
            if (next < 0) {
                throw new EOFException("no " + text + " in " + read);
            }
            read.append((char) next);
        }
    }

    String readToEnd() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
