package dev.weir.benchmarks;

import dev.weir.client.device.wire.Answer;
import dev.weir.client.device.wire.Answers;
import dev.weir.client.device.wire.Frames;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A device that sends one reading at a time on the caller's thread, so that the moment of its ACK is known. */
final class ProbeDevice implements AutoCloseable {
    static final String ID = "probe";

    private final SocketChannel socket;
    private final ByteBuffer in = ByteBuffer.allocate(Answers.MAX_BYTES).flip();
    private final ByteBuffer out = ByteBuffer.allocate(1024);

    ProbeDevice(Node node) throws IOException {
        socket = SocketChannel.open(node.nativeAddress());
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        exchange(ByteBuffer.wrap(Frames.hello(ID, "", "application/json")), Answer.Welcome.class);
    }

    /** Returns once the reading is acknowledged. */
    void send(int sequence) throws IOException {
        int start = Frames.beginData(out.clear(), 1, 1);
        Frames.putRecord(
                out,
                sequence,
                System.currentTimeMillis(),
                Readings.payload(sequence).bytes());
        Frames.endData(out, start);
        exchange(out.flip(), Answer.Ack.class);
    }

    private void exchange(ByteBuffer frame, Class<? extends Answer> expected) throws IOException {
        socket.write(frame);
        Answer answer = null;
        while (answer == null) {
            Report.require(socket.read(in.compact()) > 0, "the server closed the probe's connection");
            answer = Answers.next(in.flip());
        }
        Report.require(expected.isInstance(answer), answer);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
