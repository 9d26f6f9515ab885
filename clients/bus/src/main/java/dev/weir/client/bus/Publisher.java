package dev.weir.client.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import org.zeromq.SocketType;

/** Publications wait here, and not in a socket, until the bus is known to be there. */
final class Publisher {
    final Channel channel;

    private final Shared shared;
    private final Queue<Outgoing> queue = new ArrayDeque<>();
    private long queuedBytes;
    private long finished;
    private long refused;

    Publisher(Shared shared) {
        this.shared = shared;
        channel = new Channel(shared, shared.settings.publish(), SocketType.PUSH);
    }

    void publish(String topic, Body body) {
        var publication = new Outgoing(topic.getBytes(UTF_8), Objects.requireNonNull(body, "body"));
        synchronized (shared) {
            shared.checkOpen();
            Optional<String> excess = publication.excess(shared.largestBytes);
            if (excess.isPresent()) {
                throw new IllegalArgumentException(excess.get());
            }
            if (queuedBytes >= shared.settings.queueBytes()) {
                throw new BusFullException(
                        "unsent publications have reached queueBytes, " + shared.settings.queueBytes());
            }
            queue.add(publication);
            queuedBytes += publication.memoryBytes();
            shared.wakeNetwork();
        }
    }

    /** Does what it can without waiting, and returns when the next turn is due. */
    long turn(long now) {
        if (finished == 0 && queue.isEmpty()) {
            return Shared.NEVER;
        }
        channel.tend(now);
        if (channel.isConnected() && shared.isUp) {
            sendSome();
        }
        return channel.dueAt();
    }

    private void sendSome() {
        for (int sent = 0; !queue.isEmpty(); sent++) {
            Outgoing next = queue.element();
            if (next.excess(shared.largestBytes).isPresent()) {
                refused++;
            } else if (sent >= Shared.BATCH || !next.sendOn(channel)) {
                channel.sendMoreLater();
                return;
            }
            queuedBytes -= queue.remove().memoryBytes();
            finished++;
        }
    }

    long waiting() {
        return queue.size();
    }

    long finished() {
        return finished;
    }

    long refused() {
        return refused;
    }
}
