package dev.weir.client.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.client.device.wire.Answer;
import dev.weir.client.device.wire.ServerFrames;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A server on loopback that does only what its test tells it to, step by step. */
final class ScriptedServer implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    record Sent(long sequence, long timeMs, String payload) {}

    record Data(int number, List<Sent> readings) {}

    private final ServerSocket listener;
    private Socket peer = new Socket();

    ScriptedServer(ServerSocket unbound) throws IOException {
        listener = unbound;
        listener.setReceiveBufferSize(16 * 1024);
        listener.setSoTimeout((int) PATIENCE.toMillis());
        listener.bind(new InetSocketAddress("127.0.0.1", 0));
    }

    DeviceClientBuilder client(Path folder) {
        return DeviceClient.builder("127.0.0.1", listener.getLocalPort(), "meter-17", folder)
                .backoff(new Backoff(Duration.ofMillis(1), Duration.ofMillis(10)));
    }

    /** Drops any connection, takes the next, and returns the body of its HELLO. */
    byte[] accept() throws IOException {
        peer.close();
        peer = listener.accept();
        peer.setSoTimeout((int) PATIENCE.toMillis());
        return expect(1).array();
    }

    void welcome() throws IOException {
        accept();
        answer(new Answer.Welcome(0, 16));
    }

    void answer(Answer answer) throws IOException {
        peer.getOutputStream().write(ServerFrames.of(answer));
    }

    List<Sent> acknowledge(long pauseMs) throws IOException {
        Data data = expectData();
        answer(new Answer.Ack(data.number(), pauseMs));
        return data.readings();
    }

    Data expectData() throws IOException {
        ByteBuffer body = expect(2);
        Data data = new Data(body.getInt(), new ArrayList<>());
        for (int left = body.getShort(); left > 0; left--) {
            long sequence = body.getLong();
            long timeMs = body.getLong();
            byte[] payload = new byte[body.getInt()];
            body.get(payload);
            data.readings().add(new Sent(sequence, timeMs, new String(payload, UTF_8)));
        }
        assertThat(body.remaining()).isZero();
        return data;
    }

    void answerPing() throws IOException {
        expect(3);
        answer(new Answer.Pong());
    }

    /** Reads no more than a frame's head, and returns the length that it announces. */
    int expectHead(int type) throws IOException {
        DataInputStream in = new DataInputStream(peer.getInputStream());
        assertThat(in.readUnsignedShort()).as("marker and type").isEqualTo(0x5700 + type);
        return in.readInt();
    }

    void expectHangUp() throws IOException {
        assertThat(peer.getInputStream().read()).isEqualTo(-1);
    }

    @Override
    public void close() throws IOException {
        peer.close();
        listener.close();
    }

    private ByteBuffer expect(int type) throws IOException {
        byte[] body = peer.getInputStream().readNBytes(expectHead(type));
        assertThat(ServerFrames.frame(type, body))
                .endsWith(peer.getInputStream().readNBytes(4));
        return ByteBuffer.wrap(body);
    }
}
