package dev.weir.adapters.mqtt;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.internal.Text;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.source.Delivery;
import dev.weir.support.net.Deadlines;
import dev.weir.support.net.FramingException;
import dev.weir.support.net.Inbox;
import dev.weir.support.net.ServerContext;
import dev.weir.support.net.Session;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One MQTT connection without its socket: it decides what each packet means, and when the connection ends. */
final class MqttSession extends Session {
    private static final int CONNECT_FIRST_BYTE = 0x10;
    private static final int MAX_KEEP_ALIVE_SECONDS = 0xFFFF;
    private static final byte[] NO_ANSWER = {};

    private final MqttProtocol protocol;
    private final ServerContext server;
    private final Deadlines deadlines;
    private final Object peer;
    private final Runnable wake;
    private final InFlight inFlight;
    private Answers answers = Answers.BEFORE_CONNECT;
    private @Nullable Greeting greeting;
    private ClientStates.@Nullable Client client;
    private @Nullable Failure failure;
    private boolean frameInFlight;
    private boolean pingOwed;
    private long lastPingResponse;
    private boolean stopped;

    MqttSession(MqttProtocol protocol, ServerContext server, Deadlines deadlines, Object peer, Runnable wake) {
        this.protocol = protocol;
        this.server = server;
        this.deadlines = deadlines;
        this.peer = peer;
        this.wake = wake;
        inFlight = new InFlight(server.budget(), deadlines, wake);
    }

    @Override
    public long frameLength(ByteBuffer bytes) throws FramingException {
        if (greeting == null && bytes.get(0) != CONNECT_FIRST_BYTE) {
            throw new FramingException(FramingException.Kind.MALFORMED, "the first packet is not CONNECT");
        }
        return PacketCodec.length(bytes);
    }

    /** When memory is short, packets go one at a time, and each keeps its room in the inbox until it is answered. */
    @Override
    public boolean take(Inbox inbox, long now) {
        boolean memoryShort = frameInFlight || !server.budget().hasOpenRoom();
        if (!inFlight.isEmpty() && (memoryShort || client == null || !inFlight.hasRoom())) {
            return false;
        }
        if (!frameInFlight) {
            if (deadlines.holdNanos(now) > 0) {
                return false;
            }
            try {
                handle(inbox.frame(), now);
            } catch (Failure e) {
                fail(e);
            }
        }
        frameInFlight = memoryShort && !inFlight.isEmpty();
        if (!frameInFlight) {
            inbox.removeFrame();
            deadlines.frameTaken(now);
        }
        return !frameInFlight;
    }

    private void handle(ByteBuffer packet, long now) throws Failure {
        MqttMessage message = PacketCodec.decode(packet, answers.version());
        if (client == null) {
            connect((MqttConnectMessage) message, packet.limit(), now);
            return;
        }
        MqttMessageType type = message.fixedHeader().messageType();
        switch (type) {
            case PUBLISH -> publish(client, (MqttPublishMessage) message, packet, now);
            case PUBREL -> {
                int packetId = ((MqttMessageIdVariableHeader) message.variableHeader()).messageId();
                client.release(packetId);
                inFlight.add(Answers.ack(MqttMessageType.PUBCOMP, packetId), now);
            }
            case SUBSCRIBE -> inFlight.add(answers.subscribed((MqttSubscribeMessage) message), now);
            case UNSUBSCRIBE -> inFlight.add(answers.unsubscribed((MqttUnsubscribeMessage) message), now);
            case PINGREQ -> pingOwed = true;
            case DISCONNECT -> end();
            default -> throw new Failure(Failure.Code.PROTOCOL_ERROR, "the server did not expect " + type);
        }
    }

    private void connect(MqttConnectMessage connect, int bytes, long now) throws Failure {
        answers = Answers.to(connect);
        Login login = Login.of(connect, protocol.weir());
        int seconds = connect.variableHeader().keepAliveTimeSeconds();
        greeting = new Greeting(
                login,
                connect.payload().clientIdentifier(),
                connect.variableHeader().isCleanSession(),
                Duration.ofSeconds(seconds == 0 ? MAX_KEEP_ALIVE_SECONDS : seconds));
        inFlight.add(login::greet, answers.connected(connect, server.limits().maxFrameBytes()), bytes, now);
    }

    private void logIn(Greeting accepted, long now) {
        client = protocol.clients().connect(accepted.login.owner(), accepted.clientId, accepted.cleanStart, wake);
        deadlines.idleTimeout(accepted.keepAlive.multipliedBy(3).dividedBy(2));
        lastPingResponse = now;
    }

    private void publish(ClientStates.Client state, MqttPublishMessage publish, ByteBuffer packet, long now)
            throws Failure {
        Login login = requireNonNull(greeting).login;
        Delivery delivery = Publications.deliveryOf(publish, server.time());
        Supplier<CompletableFuture<Receipt>> call = () -> login.publish(delivery);
        int packetId = publish.variableHeader().packetId();
        int bytes = packet.limit();
        switch (publish.fixedHeader().qosLevel()) {
            case AT_MOST_ONCE -> inFlight.add(call, NO_ANSWER, bytes, now);
            case AT_LEAST_ONCE -> inFlight.add(call, Answers.ack(MqttMessageType.PUBACK, packetId), bytes, now);
            default -> {
                long checksum = checksum(packet);
                boolean dup = publish.fixedHeader().isDup();
                inFlight.add(
                        () -> state.publishOnce(packetId, checksum, dup, call),
                        Answers.ack(MqttMessageType.PUBREC, packetId),
                        bytes,
                        now);
            }
        }
    }

    /** Leaves out the first byte, whose DUP flag a resend changes. */
    private static long checksum(ByteBuffer packet) {
        var crc = new CRC32C();
        crc.update(packet.slice(1, packet.limit() - 1));
        return crc.getValue();
    }

    @Override
    public byte @Nullable [] nextAnswer(long now) {
        if (client != null && client.isTakenOver()) {
            fail(new Failure(Failure.Code.TAKEN_OVER, "another connection has logged in with this client id"));
        }
        if (pingOwed) {
            pingOwed = false;
            lastPingResponse = now;
            return answers.pingResponse();
        }
        byte[] answer = nextInFlight(now);
        if (answer != null && client == null) {
            logIn(requireNonNull(greeting), now);
        }
        return answer == null && inFlight.isEmpty() ? lastAnswer() : answer;
    }

    private byte @Nullable [] nextInFlight(long now) {
        try {
            byte[] answer = inFlight.nextAnswer(now);
            if (answer != null || !inFlight.isStuck()) {
                return answer;
            }
            retryOrGiveUp(now);
            return inFlight.nextAnswer(now);
        } catch (Failure e) {
            inFlight.clear();
            end();
            failure = e;
            return null;
        }
    }

    /** QoS 0 is retried even after its client has left, since no one else has a copy. */
    private void retryOrGiveUp(long now) throws Failure {
        Duration patience = client == null
                ? server.limits().loginTimeout()
                : server.limits().idleTimeout();
        if (stopped || (isEnding() && inFlight.isAwaited())) {
            inFlight.clear();
        } else if (inFlight.stuckNanos(now) >= patience.toNanos()) {
            throw new Failure(Failure.Code.BUSY, "the server has been busy for " + patience.toSeconds() + " s");
        } else {
            inFlight.retry(now);
        }
    }

    private byte @Nullable [] lastAnswer() {
        Failure why = failure;
        if (why == null) {
            return null;
        }
        failure = null;
        server.counter().error(peer, why.text());
        if (client == null) {
            return answers.refused(why);
        }
        // Before MQTT 5 the client is told nothing, so the log is the only place to find the cause.
        server.counter()
                .warnOfKind(
                        why.code().name(),
                        "closed an MQTT connection of the "
                                + Text.escape(requireNonNull(greeting).login.owner() + ": " + why.text()));
        return answers.disconnected(why);
    }

    /** A PINGREQ may be waiting unread, and a client that gets no response would reconnect. So it gets one unasked. */
    @Override
    public void onNotReading(long now) {
        if (client != null && !isEnding()) {
            pingOwed |=
                    now - lastPingResponse >= requireNonNull(greeting).keepAlive.toNanos() / 3;
        }
    }

    @Override
    public boolean isLoggedIn() {
        return client != null;
    }

    @Override
    public boolean hasPendingAnswers() {
        return !inFlight.isEmpty() || failure != null;
    }

    @Override
    public void end(FramingException why) {
        fail(Failure.of(why));
    }

    private void fail(Failure why) {
        if (!isEnding()) {
            end();
            failure = why;
        }
    }

    @Override
    public void stop() {
        end();
        stopped = true;
    }

    @Override
    public void onClosed() {
        stop();
        inFlight.clear();
        if (client != null) {
            client.disconnect();
        }
    }

    /** What is kept of the CONNECT packet. */
    private record Greeting(Login login, String clientId, boolean cleanStart, Duration keepAlive) {}
}
