package dev.weir.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.device.Backoff;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

/** The native protocol's server side on loopback, written from the protocol's description, with a thread a connection. */
final class FakeServer implements AutoCloseable {
    record Stored(String device, long sequence, long timeMs, String payload) {}

    /** Decides on the n-th DATA frame or HELLO that the server sees, counted from 0. */
    interface Script {
        Reply reply(String device, int nth);
    }

    record Reply(int type, int waitMs) {
        static final Reply ACCEPT = pause(0);
        static final Reply SILENCE = new Reply(0, 0);
        static final Reply NOT_ALLOWED = new Reply(0x84, 0);

        static Reply pause(int ms) {
            return new Reply(0x82, ms);
        }

        static Reply busy(int ms) {
            return new Reply(0x83, ms);
        }
    }

    final AtomicInteger hellos = new AtomicInteger();
    final AtomicInteger frames = new AtomicInteger();
    final AtomicInteger copies = new AtomicInteger();
    final Set<String> secrets = ConcurrentHashMap.newKeySet();
    volatile Script onHello = (device, nth) -> Reply.ACCEPT;
    volatile Script onData = (device, nth) -> Reply.ACCEPT;

    private final Set<Stored> stored = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocket listener = new ServerSocket();

    FakeServer() throws IOException {
        this(0);
    }

    FakeServer(int port) throws IOException {
        listener.setReuseAddress(true);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 500);
        threads.submit(this::accept);
    }

    InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    FleetBuilder fleet() {
        return Fleet.builder(address())
                .unlimitedRate()
                .backoff(new Backoff(Duration.ofMillis(1), Duration.ofMillis(20)));
    }

    /** Returns the distinct readings, in the order they came. */
    List<Stored> stored() {
        return new ArrayList<>(stored);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        listener.close();
        threads.shutdown();
        do {
            for (Socket socket : sockets) {
                socket.close();
            }
        } while (!threads.awaitTermination(10, TimeUnit.MILLISECONDS));
    }

    private Void accept() throws IOException {
        while (true) {
            Socket socket = listener.accept();
            sockets.add(socket);
            threads.submit(() -> serve(socket));
        }
    }

    private Void serve(Socket socket) throws IOException {
        try (socket;
                var out = new BufferedOutputStream(socket.getOutputStream())) {
            socket.setTcpNoDelay(true);
            var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            String device = "";
            while (in.read() == 0x57) {
                int type = in.read();
                byte[] body = in.readNBytes(in.readInt());
                if (in.readInt() != checksum(type, body)) {
                    write(out, 0x84, "\1wrong checksum".getBytes(UTF_8));
                } else if (type == 1) {
                    device = greet(ByteBuffer.wrap(body), out);
                } else {
                    take(device, ByteBuffer.wrap(body), out);
                }
                if (in.available() == 0) {
                    out.flush();
                }
            }
            return null;
        }
    }

    private String greet(ByteBuffer body, OutputStream out) throws IOException {
        body.get();
        String device = text(body, body.get());
        secrets.add(text(body, body.get()));
        Reply reply = onHello.reply(device, hellos.getAndIncrement());
        if (reply.equals(Reply.ACCEPT)) {
            write(
                    out,
                    0x81,
                    ByteBuffer.allocate(10).putLong(0).putShort((short) 16).array());
        } else {
            answer(out, reply, 0);
        }
        return device;
    }

    private void take(String device, ByteBuffer body, OutputStream out) throws IOException {
        int frameNumber = body.getInt();
        Reply reply = onData.reply(device, frames.getAndIncrement());
        for (int left = body.getShort(); left > 0 && reply.type() == 0x82; left--) {
            stored.add(new Stored(device, body.getLong(), body.getLong(), text(body, body.getInt())));
            copies.incrementAndGet();
        }
        answer(out, reply, frameNumber);
    }

    private static void answer(OutputStream out, Reply reply, int frameNumber) throws IOException {
        if (reply.equals(Reply.NOT_ALLOWED)) {
            write(out, reply.type(), "\4the device is disabled".getBytes(UTF_8));
        } else if (!reply.equals(Reply.SILENCE)) {
            write(
                    out,
                    reply.type(),
                    ByteBuffer.allocate(8)
                            .putInt(frameNumber)
                            .putInt(reply.waitMs())
                            .array());
        }
    }

    private static void write(OutputStream out, int type, byte[] body) throws IOException {
        ByteBuffer frame =
                ByteBuffer.allocate(10 + body.length).put((byte) 0x57).put((byte) type);
        out.write(
                frame.putInt(body.length).put(body).putInt(checksum(type, body)).array());
    }

    private static int checksum(int type, byte[] body) {
        CRC32 crc = new CRC32();
        crc.update(ByteBuffer.allocate(5).put((byte) type).putInt(body.length).array());
        crc.update(body);
        return (int) crc.getValue();
    }

    private static String text(ByteBuffer body, int length) {
        byte[] bytes = new byte[length];
        body.get(bytes);
        return new String(bytes, UTF_8);
    }
}
