package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Many HTTP clients on one thread, each with a connection of its own. */
final class Crowd implements AutoCloseable {
    private final Selector selector = Selector.open();
    private final ByteBuffer in = ByteBuffer.allocate(16 * 1024);
    private final Node node;

    Crowd(Node node, int clients) throws IOException {
        this.node = node;
        var address = new InetSocketAddress(
                node.nativeAddress().getAddress(), node.url().getPort());
        for (int i = 0; i < clients; i++) {
            SocketChannel.open(address).configureBlocking(false).register(selector, SelectionKey.OP_READ, "");
        }
    }

    void get(String path, String accept) throws IOException {
        byte[] request = "GET %s HTTP/1.1\r\nHost: weir\r\nAuthorization: Bearer %s\r\nAccept: %s\r\n\r\n"
                .formatted(path, node.token(), accept)
                .getBytes(ISO_8859_1);
        for (SelectionKey client : selector.keys()) {
            ((SocketChannel) client.channel()).write(ByteBuffer.wrap(request));
        }
    }

    /** Returns once each client has received the text. */
    void await(String text) throws IOException {
        int waiting = selector.keys().size();
        while (waiting > 0) {
            Report.require(selector.select(TimeUnit.SECONDS.toMillis(30)) > 0, waiting + " clients got nothing");
            for (SelectionKey client : selector.selectedKeys()) {
                Report.require(((SocketChannel) client.channel()).read(in.clear()) >= 0, "a client was cut off");
                String received =
                        client.attachment() + ISO_8859_1.decode(in.flip()).toString();
                boolean arrived = received.contains(text);
                client.attach(arrived ? "" : received);
                waiting -= arrived ? 1 : 0;
            }
            selector.selectedKeys().clear();
        }
    }

    @Override
    public void close() throws IOException {
        for (SelectionKey client : List.copyOf(selector.keys())) {
            client.channel().close();
        }
        selector.close();
    }
}
