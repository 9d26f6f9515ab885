package dev.weir.adapters.zmq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** A bare TCP socket, which can stall, freeze and misbehave as no library would. */
final class RawPeer implements AutoCloseable {
    private final Socket socket = new Socket();
    private final DataInputStream in;

    RawPeer(String address) {
        try {
            URI uri = URI.create(address);
            socket.setReceiveBufferSize(128 * 1024);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(30_000);
            socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RawPeer open(String type) {
        write(Wire.opening(type)).read(64);
        assertThat(receive().get(0)).startsWith("\5READY");
        return this;
    }

    RawPeer write(String wire) {
        try {
            socket.getOutputStream().write(Wire.bytes(wire));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RawPeer send(String... frames) {
        return write(Wire.message(frames));
    }

    /** Returns once all that was sent has been handled, and checks that nothing else has come meanwhile. */
    RawPeer sync() {
        write(Wire.command("PING", "\0\0sync"));
        assertThat(receive()).containsExactly("\4PONGsync");
        return this;
    }

    String read(int count) {
        try {
            byte[] bytes = new byte[count];
            in.readFully(bytes);
            return new String(bytes, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the frames of the next message or command. */
    List<String> receive() {
        var frames = new ArrayList<String>();
        int flags;
        do {
            flags = read(1).charAt(0);
            frames.add(read((flags & 2) == 0 ? read(1).charAt(0) : (int) Wire.numberAt(read(8), 0)));
        } while ((flags & 1) != 0);
        return frames;
    }

    /** Reads to the end, which must come, and returns what there was. */
    String awaitDrop() throws IOException {
        try {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (SocketException reset) {
            return "";
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
