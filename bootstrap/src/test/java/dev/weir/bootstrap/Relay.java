package dev.weir.bootstrap;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/** Passes loopback connections on to some ports in turn, and can fall silent as a network does that drops each packet. */
final class Relay implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final int[] targetPorts;
    private final List<Link> links = new ArrayList<>();
    private List<String> lastWords;
    private boolean stalled;
    private int turn;

    Relay(int... targetPorts) throws IOException {
        this.targetPorts = targetPorts;
        inBackground(() -> {
            while (true) {
                connect(listener.accept());
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Stalls once one connection has passed on these texts in turn, so that the last one's answer is the first loss. */
    synchronized void stallAfter(List<String> texts) {
        lastWords = texts;
        links.forEach(link -> link.heard = 0);
    }

    /** Passes new connections on again. The stalled ones stay silent, and neither end learns if the other closes. */
    synchronized void resume() {
        stalled = false;
    }

    synchronized void closeStalled() throws IOException {
        for (Link link : links) {
            if (link.silent) {
                link.close();
            }
        }
        links.removeIf(link -> link.silent);
    }

    @Override
    public synchronized void close() throws IOException {
        listener.close();
        for (Link link : links) {
            link.close();
        }
    }

    private synchronized void connect(Socket client) throws IOException {
        Link link;
        try {
            link = new Link(
                    client, new Socket(InetAddress.getLoopbackAddress(), targetPorts[turn++ % targetPorts.length]));
        } catch (ConnectException down) {
            client.close();
            return;
        }
        link.silent = stalled;
        links.add(link);
        inBackground(() -> copy(link, link.client, link.server));
        inBackground(() -> copy(link, link.server, link.client));
    }

    private void copy(Link link, Socket from, Socket to) throws IOException {
        byte[] buffer = new byte[64 * 1024];
        try {
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && !link.silent; ) {
                if (from == link.client) {
                    watch(link, new String(buffer, 0, count, StandardCharsets.ISO_8859_1));
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } finally {
            if (!link.silent) {
                link.close();
            }
        }
    }

    private synchronized void watch(Link from, String request) {
        if (lastWords != null && request.contains(lastWords.get(from.heard)) && ++from.heard == lastWords.size()) {
            lastWords = null;
            stalled = true;
            links.forEach(link -> link.silent = true);
        }
    }

    /** The work ends by failing when its socket is closed. */
    private static void inBackground(ServerUnderLoad.Step work) {
        var thread = new Thread(
                new FutureTask<>(() -> {
                    work.run();
                    return null;
                }),
                "relay");
        thread.setDaemon(true);
        thread.start();
    }

    private static final class Link {
        final Socket client;
        final Socket server;
        volatile boolean silent;
        int heard;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void close() throws IOException {
            client.close();
            server.close();
        }
    }
}
