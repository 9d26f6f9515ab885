package dev.weir.support.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Listens on any number of ports, which share threads and limits. It is thread-safe. */
public final class SocketServer implements AutoCloseable {
    /** Half of the cores, from 1 to 4. */
    public static final int DEFAULT_THREADS =
            Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

    private static final long THREAD_TIMEOUT_MS = 2_000;

    private final ServerContext server;
    private final EventLoopGroup threads;
    private final Map<EventExecutor, IoLoop> loops = new HashMap<>();
    private final List<Channel> sockets = new ArrayList<>();
    private final List<InetSocketAddress> addresses = new ArrayList<>();
    private boolean intakeStopped;

    /**
     * Starts listening.
     *
     * @throws UncheckedIOException if an address cannot be bound; nothing is left running
     * @throws IllegalArgumentException if there is no endpoint
     */
    @SuppressWarnings("deprecation") // Netty 4.1 lacks the successor of NioEventLoopGroup.
    public SocketServer(ServerContext server, String threadName, int threadCount, List<Endpoint> endpoints) {
        if (endpoints.isEmpty()) {
            throw new IllegalArgumentException("the server has no listener");
        }
        this.server = server;
        threads = new NioEventLoopGroup(threadCount, new DefaultThreadFactory(threadName));
        threads.forEach(thread -> loops.put(thread, new IoLoop(thread, server.time())));
        try {
            endpoints.forEach(this::bind);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns the endpoints' addresses in their order, with the real port where 0 was asked for. */
    public List<InetSocketAddress> addresses() {
        return List.copyOf(addresses);
    }

    /**
     * Stops listening and takes no more frames. Each connection closes once those that it took are answered. It does not wait for that, and may be repeated.
     */
    public synchronized void stopIntake() {
        if (intakeStopped) {
            return;
        }
        intakeStopped = true;
        sockets.forEach(socket -> socket.close().awaitUninterruptibly(THREAD_TIMEOUT_MS));
        loops.forEach((thread, loop) -> thread.submit(loop::stop).awaitUninterruptibly(THREAD_TIMEOUT_MS));
    }

    /**
     * Stops intake, waits up to the close time-out for the answers that are owed to be sent, then closes what is left
     * and ends the threads. It may be repeated.
     */
    @Override
    public void close() {
        stopIntake();
        try {
            server.counter().awaitEmpty(server.limits().closeTimeout());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownGracefully(0, THREAD_TIMEOUT_MS, TimeUnit.MILLISECONDS).awaitUninterruptibly(THREAD_TIMEOUT_MS);
    }

    private void bind(Endpoint endpoint) {
        InetSocketAddress asked = endpoint.address();
        String protocol = endpoint.protocol().name();
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                // In a small heap, Netty 4.2's default allocator would make and zero a new buffer for each read.
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childHandler(new ConnectionInitializer(endpoint, server, loops))
                .bind(asked)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            Throwable cause = bound.cause();
            throw new UncheckedIOException(
                    "cannot listen for " + protocol + " devices on " + asked.getHostString() + ":" + asked.getPort()
                            + ": " + (asked.isUnresolved() ? "the host is unknown" : cause.getMessage()),
                    cause instanceof IOException io ? io : new IOException(cause));
        }
        sockets.add(bound.channel());
        int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
        addresses.add(new InetSocketAddress(asked.getAddress(), port));
    }
}
