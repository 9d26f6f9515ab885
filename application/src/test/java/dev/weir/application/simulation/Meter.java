package dev.weir.application.simulation;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Sender;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A device. It keeps what it measured until that is acknowledged, and starts its sequence again when it reboots. */
final class Meter {
    static final String SECRET = "sesame";
    static final int MAX_FRAME = 6;

    final DeviceId id;
    final List<Message> measured = new ArrayList<>();
    private final World world;
    private final Network network;
    private final boolean hasClock;
    private final Set<Message> outbox = new LinkedHashSet<>();
    private int sequence;
    private long quietUntilMs;

    Meter(int number, World world, Network network) {
        this.id = DeviceId.of("device-" + number);
        this.world = world;
        this.network = network;
        this.hasClock = number % 2 == 0;
    }

    void measure() {
        sequence = world.chance(0.1) ? 0 : sequence + 1;
        Payload payload = new Label(id.value(), measured.size()).payload();
        // A clock that counts seconds, so that many messages share a time.
        Message message = hasClock
                ? Message.timed(id, "" + sequence, world.clock.wallMs() / 1000 * 1000, payload)
                : Message.keyed(id, "" + sequence, payload);
        measured.add(message);
        outbox.add(message);
    }

    void forgetAcknowledgements() {
        outbox.addAll(measured);
    }

    boolean isDone() {
        return outbox.isEmpty();
    }

    boolean isAskedToWait() {
        return world.clock.wallMs() < quietUntilMs;
    }

    /** Sends some of the outbox, without waiting for earlier answers, to whichever node is chosen on arrival. */
    void send(Supplier<Node> node) {
        List<Message> chosen = outbox.stream()
                .filter(message -> world.chance(0.8))
                .limit(world.random.nextInt(1, MAX_FRAME + 1))
                .toList();
        if (chosen.isEmpty()) {
            return;
        }
        List<Message> frame = chosen.stream()
                .map(message -> hasClock ? message : message.withDeviceTime(world.clock.wallMs()))
                .toList();
        String labels = chosen.stream().map(Label::of).toList().toString();
        Consumer<Receipt> reply = receipt -> {
            world.note(
                    receipt instanceof Receipt.Busy busy
                            ? busy.cause().name()
                            : receipt.getClass().getSimpleName(),
                    labels);
            network.send("the answer to " + labels, () -> hear(receipt, chosen));
        };
        network.send(labels, () -> node.get().receive(Sender.of(id, SECRET), frame, reply));
    }

    private void hear(Receipt receipt, List<Message> sent) {
        if (receipt instanceof Receipt.Accepted accepted) {
            sent.forEach(outbox::remove);
            quietUntilMs = world.clock.wallMs() + accepted.pause().toMillis();
        } else if (receipt instanceof Receipt.Busy busy) {
            quietUntilMs = world.clock.wallMs() + busy.retryAfter().toMillis();
        }
    }
}
