package dev.weir.client.simulator;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** One non-blocking socket. It holds memory only for bytes that did not fit, since all pipes share their buffers. */
final class Pipe {
    private static final byte[] NOTHING = {};

    private final SocketChannel channel;
    private final SelectionKey key;
    private byte[] unparsed = NOTHING;
    private @Nullable ByteBuffer unsent;

    private Pipe(SocketChannel channel, SelectionKey key) {
        this.channel = channel;
        this.key = key;
    }

    static Pipe connect(InetSocketAddress address, Selector selector, Link owner) throws IOException {
        SocketChannel channel = SocketChannel.open();
        try {
            channel.configureBlocking(false);
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            int interest = channel.connect(address) ? SelectionKey.OP_WRITE : SelectionKey.OP_CONNECT;
            return new Pipe(channel, channel.register(selector, interest, owner));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    boolean finishConnecting() throws IOException {
        boolean connected = channel.finishConnect();
        if (connected) {
            key.interestOps(SelectionKey.OP_READ);
        }
        return connected;
    }

    boolean isClogged() {
        return unsent != null;
    }

    /** Sends the bytes, keeping a copy of those that must wait. The pipe must not be clogged. */
    void write(ByteBuffer bytes) throws IOException {
        channel.write(bytes);
        if (bytes.hasRemaining()) {
            unsent = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
            key.interestOps(SelectionKey.OP_READ | SelectionKey.OP_WRITE);
        }
    }

    void writeRest() throws IOException {
        if (unsent != null) {
            channel.write(unsent);
            if (!unsent.hasRemaining()) {
                unsent = null;
                key.interestOps(SelectionKey.OP_READ);
            }
        }
    }

    /** Fills the buffer with what was last {@linkplain #keep kept} and what has come since. */
    void read(ByteBuffer in) throws IOException {
        if (channel.read(in.clear().put(unparsed)) < 0) {
            throw new EOFException("the server closed the connection");
        }
        in.flip();
    }

    void keep(ByteBuffer rest) {
        unparsed = rest.hasRemaining() ? new byte[rest.remaining()] : NOTHING;
        rest.get(unparsed);
    }

    void close() {
        try {
            channel.close();
        } catch (IOException e) {
            System.getLogger(Pipe.class.getName()).log(System.Logger.Level.DEBUG, "cannot close a socket", e);
        }
    }
}
