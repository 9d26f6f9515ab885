package dev.weir.adapters.mqtt.subscriber;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.application.Sources;
import dev.weir.application.Weir;
import dev.weir.domain.source.Source;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.System.Logger.Level;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one source connected to its broker. It has its own thread, so that a slow name lookup or mapping delays no other
 * source. That thread does all the work, and the connection calls back on it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each failure ends in retry().
final class Subscription implements BrokerConnection.Listener {
    private static final System.Logger LOG = System.getLogger(MqttSubscriber.class.getName());
    private static final int CONNECT_TIMEOUT_MS = 10_000;
    private static final long FIRST_BACKOFF_MS = 250;
    private static final long MAX_BACKOFF_MS = 10_000;
    private static final long STOP_SECONDS = 10;

    private final Sources sources;
    private final @Nullable SSLContext tls;
    private final EventLoopGroup thread;
    private final Inbox inbox;
    private volatile Source source;
    private @Nullable BrokerConnection connection;
    private boolean hadSession;
    private boolean stopping;
    private long backoffMs = FIRST_BACKOFF_MS;
    private long attemptNanos;
    private String logged = "";

    @SuppressWarnings("deprecation") // Its successor is not in Netty 4.1, which a host may impose.
    private Subscription(Weir weir, Source source, @Nullable SSLContext tls) {
        this.sources = weir.sources();
        this.source = source;
        this.tls = tls;
        thread = new NioEventLoopGroup(1, new DefaultThreadFactory("weir-mqtt-" + source.name()));
        inbox = new Inbox(weir, source);
    }

    static Subscription start(Weir weir, Source source, @Nullable SSLContext tls) {
        var subscription = new Subscription(weir, source, tls);
        subscription.thread.execute(() -> subscription.connect(MqttVersion.MQTT_5));
        return subscription;
    }

    Source source() {
        return source;
    }

    boolean canServe(@Nullable Source changed) {
        return changed != null && Objects.equals(changed.subscribe(), source.subscribe());
    }

    void update(Source changed) {
        if (changed.equals(source)) {
            return;
        }
        source = changed;
        thread.execute(() -> {
            inbox.update(changed);
            if (connection != null) {
                connection.subscribe();
            }
        });
    }

    void stop() {
        thread.execute(() -> {
            stopping = true;
            if (connection == null) {
                shutDown();
            } else {
                connection.disconnect();
            }
        });
    }

    void awaitStopped() {
        if (!thread.terminationFuture().awaitUninterruptibly(STOP_SECONDS, SECONDS)) {
            shutDown();
        }
    }

    @Override
    public void connected(boolean sessionPresent) {
        if (hadSession && !sessionPresent) {
            failed("the broker has lost the session, and any messages that it held for Weir");
        }
        hadSession = true;
    }

    @Override
    public void subscribed() {
        sources.reportBroker(source, true);
        log(Level.INFO, "subscribed to " + source.topic().forBroker());
    }

    @Override
    public void failed(String why) {
        sources.reportError(source, why);
        log(Level.WARNING, why);
    }

    @Override
    public void closed(boolean needsOlderVersion, String why) {
        connection = null;
        sources.reportBroker(source, false);
        if (stopping) {
            shutDown();
        } else if (needsOlderVersion) {
            connect(MqttVersion.MQTT_3_1_1);
        } else {
            retry(why);
        }
    }

    private void connect(MqttVersion version) {
        if (stopping) {
            return;
        }
        attemptNanos = System.nanoTime();
        try {
            BrokerAddress broker = BrokerAddress.of(requireNonNull(source.subscribe()));
            String clientId = "weir-%016x-%s".formatted(sources.storeId(), source.name());
            connection = new BrokerConnection(newChannel(broker), broker, clientId, version, inbox, this);
            connection.open();
        } catch (RuntimeException | NoSuchAlgorithmException e) {
            retry("cannot connect to the broker: " + e.getMessage());
        }
    }

    private Channel newChannel(BrokerAddress broker) throws NoSuchAlgorithmException {
        SslHandler encryption = broker.tls() ? encryption(broker) : null;
        var channel = new NioSocketChannel();
        channel.config().setConnectTimeoutMillis(CONNECT_TIMEOUT_MS);
        if (encryption != null) {
            channel.pipeline().addLast(encryption);
        }
        thread.register(channel);
        return channel;
    }

    private SslHandler encryption(BrokerAddress broker) throws NoSuchAlgorithmException {
        SSLEngine engine = (tls == null ? SSLContext.getDefault() : tls).createSSLEngine(broker.host(), broker.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        return new SslHandler(engine);
    }

    private void retry(String why) {
        failed(why);
        // Only a connection that lasted resets the backoff: a broker may accept each one, and close it at once.
        if (System.nanoTime() - attemptNanos > MILLISECONDS.toNanos(2 * MAX_BACKOFF_MS)) {
            backoffMs = FIRST_BACKOFF_MS;
        }
        long waitMs = ThreadLocalRandom.current().nextLong(backoffMs / 2, backoffMs);
        backoffMs = Math.min(2 * backoffMs, MAX_BACKOFF_MS);
        thread.schedule(() -> connect(MqttVersion.MQTT_5), waitMs, MILLISECONDS);
    }

    private void shutDown() {
        thread.shutdownGracefully(0, STOP_SECONDS, SECONDS);
    }

    private void log(Level level, String text) {
        if (!text.equals(logged)) {
            LOG.log(level, "source " + source.name() + ": " + text);
            logged = text;
        }
    }
}
