package dev.weir.client.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;

/**
 * Subscriptions, and the pulse that confirms them. The socket is read even when a handler is stuck, so a stalled
 * subscriber still knows that the bus is alive, and counts what it had no room for.
 */
final class Subscriber {
    private static final int MAX_SUBSCRIPTIONS = 256;
    private static final int MAX_PREFIX_BYTES = 1_024;

    private static final class Subscription {
        final byte[] prefix;
        final Consumer<Publication> handler;
        boolean isCancelled;

        Subscription(byte[] prefix, Consumer<Publication> handler) {
            this.prefix = prefix;
            this.handler = handler;
        }
    }

    private record Delivery(Subscription subscription, Publication publication) {}

    final Channel channel;
    final Versions versions = new Versions();

    private final Shared shared;
    private final Map<String, Subscription> subscriptions = new LinkedHashMap<>();
    private final Set<String> onSocket = new HashSet<>();
    private final Queue<Delivery> inbox = new ArrayDeque<>();
    private long inboxBytes;
    private boolean isHandling;
    private long droppedOnThisConnection;
    private long missed;

    Subscriber(Shared shared) {
        this.shared = shared;
        channel = new Channel(shared, shared.settings.subscribe(), SocketType.SUB);
    }

    void subscribe(String prefix, Consumer<Publication> handler) {
        byte[] bytes = prefix.getBytes(UTF_8);
        if (bytes.length > MAX_PREFIX_BYTES) {
            throw new IllegalArgumentException(
                    "a prefix takes at most " + MAX_PREFIX_BYTES + " bytes, not " + bytes.length);
        }
        synchronized (shared) {
            shared.checkOpen();
            if (subscriptions.containsKey(prefix)) {
                throw new IllegalArgumentException("this client already subscribes to \"" + prefix + "\"");
            }
            if (subscriptions.size() == MAX_SUBSCRIPTIONS) {
                throw new BusFullException("a client has at most " + MAX_SUBSCRIPTIONS + " subscriptions");
            }
            subscriptions.put(prefix, new Subscription(bytes, handler));
            announce();
        }
    }

    void unsubscribe(String prefix) {
        synchronized (shared) {
            Subscription subscription = subscriptions.remove(prefix);
            if (subscription == null) {
                throw new IllegalArgumentException("this client does not subscribe to \"" + prefix + "\"");
            }
            subscription.isCancelled = true;
            announce();
        }
    }

    private void announce() {
        versions.wanted++;
        shared.wakeNetwork();
    }

    long missed() {
        return missed;
    }

    /** Does what it can without waiting, and returns when the next turn is due. */
    long turn(long now) {
        if (versions.wanted == 0) {
            return Shared.NEVER;
        }
        if (channel.turn(now, this::receive)) {
            onSocket.clear();
            versions.sent = 0;
            versions.confirmed = 0;
            droppedOnThisConnection = 0;
        }
        if (channel.isConnected() && versions.sent != versions.wanted) {
            updateSocket();
        }
        return channel.dueAt();
    }

    private void updateSocket() {
        for (String prefix : List.copyOf(onSocket)) {
            if (!subscriptions.containsKey(prefix)) {
                onSocket.remove(prefix);
                channel.unsubscribe(prefix.getBytes(UTF_8));
            }
        }
        subscriptions.forEach((prefix, subscription) -> {
            if (onSocket.add(prefix)) {
                channel.subscribe(subscription.prefix);
            }
        });
        channel.subscribe(Wire.pulseTopic(shared.settings.heartbeatMs(), versions.wanted));
        if (versions.sent > 0) {
            channel.unsubscribe(Wire.pulseTopic(shared.settings.heartbeatMs(), versions.sent));
        }
        versions.sent = versions.wanted;
    }

    private void receive(List<byte[]> frames) {
        Wire.readPulse(frames).ifPresentOrElse(this::onPulse, () -> onPublication(frames));
    }

    private void onPulse(Wire.Pulse pulse) {
        if (channel.checkSession(pulse.session())) {
            versions.confirmed = pulse.version();
            missed += pulse.dropped() - droppedOnThisConnection;
            droppedOnThisConnection = pulse.dropped();
        }
    }

    private void onPublication(List<byte[]> frames) {
        var publication = new Publication(frames.get(0), Wire.body(frames));
        boolean hasRoom = inboxBytes < shared.settings.queueBytes();
        for (Subscription subscription : subscriptions.values()) {
            if (Wire.startsWith(frames.get(0), subscription.prefix)) {
                if (!hasRoom) {
                    missed++;
                    return;
                }
                inbox.add(new Delivery(subscription, publication));
                inboxBytes += publication.memoryBytes();
            }
        }
        if (!isHandling && !inbox.isEmpty()) {
            isHandling = true;
            shared.threads.execute(this::handleAll);
        }
    }

    private void handleAll() {
        for (Delivery next = take(); next != null; next = take()) {
            try {
                next.subscription().handler.accept(next.publication());
            } catch (Throwable e) {
                // Even an Error must not end delivery to the other subscriptions.
                Shared.LOG.log(Level.WARNING, "The handler of a publication failed", e);
            }
        }
    }

    private @Nullable Delivery take() {
        synchronized (shared) {
            while (!inbox.isEmpty() && !shared.isClosing) {
                Delivery next = inbox.remove();
                inboxBytes -= next.publication().memoryBytes();
                if (!next.subscription().isCancelled) {
                    return next;
                }
            }
            isHandling = false;
            return null;
        }
    }
}
