package dev.weir.adapters.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A device's end of a socket. It tells native answers as text, such as {@code ACK 7 0}. */
public final class Peer implements AutoCloseable {
    public static final String CLOSED = "closed";

    private final Socket socket;
    private final DataInputStream in;

    Peer(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(20_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new java.io.BufferedInputStream(socket.getInputStream()));
    }

    public Peer send(byte[]... parts) throws IOException {
        socket.getOutputStream().write(Frames.join(parts));
        return this;
    }

    public Peer endOutput() throws IOException {
        socket.shutdownOutput();
        return this;
    }

    public byte[] read(int bytes) throws IOException {
        return in.readNBytes(bytes);
    }

    public byte[] readToEnd() throws IOException {
        return in.readAllBytes();
    }

    public boolean hasUnread() throws IOException {
        return in.available() > 0;
    }

    public String answer() throws IOException {
        byte[] head = read(6);
        if (head.length == 0) {
            return CLOSED;
        }
        byte[] bytes = read(ByteBuffer.wrap(head).getInt(2));
        assertThat(Frames.join(head, bytes, read(4))).isEqualTo(Frames.frame(head[1], bytes));
        ByteBuffer body = ByteBuffer.wrap(bytes);
        return switch (head[1] & 0xFF) {
            case 0x81 -> "WELCOME " + body.getLong() + " " + Short.toUnsignedInt(body.getShort());
            case 0x82 -> "ACK " + Integer.toUnsignedString(body.getInt()) + " " + body.getInt();
            case 0x83 -> "BUSY " + Integer.toUnsignedString(body.getInt()) + " " + body.getInt();
            case 0x84 -> "ERROR " + body.get() + " " + UTF_8.decode(body);
            case 0x85 -> "PONG";
            default -> throw new AssertionError("the server sent a frame of type " + head[1]);
        };
    }

    public List<String> answers(int count) throws IOException {
        var answers = new ArrayList<String>();
        while (answers.size() < count) {
            answers.add(answer());
        }
        return answers;
    }

    public List<String> answersUntilClosed() throws IOException {
        var answers = new ArrayList<String>();
        for (String answer = answer(); !answer.equals(CLOSED); answer = answer()) {
            answers.add(answer);
        }
        return answers;
    }

    /** Returns the acknowledgements without a pause of the frames from first to last, both included. */
    public static List<String> acks(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(n -> "ACK " + n + " 0")
                .toList();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
