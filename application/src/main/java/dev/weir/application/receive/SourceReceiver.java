package dev.weir.application.receive;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Origin;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Sender;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Source;
import dev.weir.domain.source.Translation;
import dev.weir.domain.time.TimeSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Receives deliveries: it checks the sender, maps the records and hands them to the {@link Receiver}. No call blocks. */
public final class SourceReceiver {
    private final Receiver receiver;
    private final SourceList sources;
    private final TimeSource time;
    private final int maxPayloadBytes;
    private final long salt;
    private final AtomicLong deliveries = new AtomicLong();
    private final Map<String, SourceCounters> counters = new ConcurrentHashMap<>();

    /** The salt is random for each process, so that no two give their deliveries the same numbers. */
    public SourceReceiver(Receiver receiver, SourceList sources, TimeSource time, int maxPayloadBytes, long salt) {
        this.receiver = receiver;
        this.sources = sources;
        this.time = time;
        this.maxPayloadBytes = maxPayloadBytes;
        this.salt = salt;
    }

    public synchronized void replaceAll(List<Source> all) {
        sources.replaceAll(all);
        counters.keySet().removeIf(name -> sources.find(name) == null);
    }

    public Collection<Source> all() {
        return sources.all();
    }

    public @Nullable Source find(@Nullable String name) {
        return sources.find(name);
    }

    public SourceCounters countersOf(Source source) {
        return counters.computeIfAbsent(source.name(), name -> new SourceCounters(time));
    }

    /** Takes a delivery whose sender is known to be the source. */
    public CompletableFuture<Receipt> receive(Source source, Delivery delivery) {
        return receive(source, null, delivery);
    }

    /** Takes a delivery whose sender shows the source's secret, or that of the device which the first record names. */
    public CompletableFuture<Receipt> receiveShowing(Source source, String secret, Delivery delivery) {
        if (source.accepts(secret)) {
            return receive(source, null, delivery);
        }
        DeviceId named = secret.isEmpty() ? null : firstDevice(source, delivery);
        if (named == null) {
            return wrongSecret(source, secret);
        }
        Sender sender = Sender.of(named, secret);
        return receiver.withDevice(
                named,
                delivery.body().size(),
                device -> device != null && source.name().equals(device.via()) && sender.proves(device.secret())
                        ? receiveFrom(sender, device, delivery)
                        : wrongSecret(source, secret));
    }

    /** Takes a device's own delivery. It is read by a source if the device has a secret and that source as its via. */
    public CompletableFuture<Receipt> receive(Sender sender, Delivery delivery) {
        return receiver.withDevice(
                sender.device(), delivery.body().size(), device -> receiveFrom(sender, device, delivery));
    }

    private CompletableFuture<Receipt> receiveFrom(Sender sender, @Nullable Device device, Delivery delivery) {
        Source source = device == null || device.secret() == null ? null : find(device.via());
        if (source != null) {
            return receiver.refusal(sender, device)
                    .map(CompletableFuture::<Receipt>completedFuture)
                    .orElseGet(() -> receive(source, sender.device(), delivery));
        }
        try {
            return receiver.receive(sender, List.of(Translation.whole(sender.device(), delivery, unique())));
        } catch (IllegalArgumentException e) {
            return tooLarge(e);
        }
    }

    private CompletableFuture<Receipt> receive(Source source, @Nullable DeviceId sender, Delivery delivery) {
        Translation translation;
        try {
            translation = translate(source, sender, delivery);
        } catch (IllegalArgumentException e) {
            countersOf(source).failed("" + e.getMessage());
            return tooLarge(e);
        }
        var origin = new Origin(sender != null, source.name(), true);
        return receiver.receiveFromSource(origin, source.format().senderRetries(), translation.messages())
                .thenApply(receipt -> {
                    countersOf(source).answered(translation, receipt);
                    return receipt;
                });
    }

    /**
     * Returns what a quarantined record is by its source's format as it is now. Doing it again gives the same identities.
     *
     * @throws ConflictException if the source is gone
     */
    public List<Arrival> mapAgain(Arrival unmapped) {
        Source source = find(unmapped.source());
        if (source == null) {
            throw new ConflictException(
                    "there is no source " + Text.quote("" + unmapped.source()) + " to map these records");
        }
        Message message = unmapped.message();
        var context = new Translation.Context(
                unmapped.proven() ? message.device() : null,
                unmapped.receivedAtMs(),
                message.fingerprint(),
                maxPayloadBytes);
        Translation translation = Translation.of(source, Translation.deliveryOf(message), context);
        List<Message> messages = translation.messages().isEmpty()
                ? List.of(message.withDefect(
                        "the source would now ignore it: " + String.join("; ", translation.ignored())))
                : translation.messages();
        return messages.stream()
                .map(mapped -> new Arrival(mapped, unmapped.receivedAtMs(), unmapped.origin()))
                .toList();
    }

    private @Nullable DeviceId firstDevice(Source source, Delivery delivery) {
        try {
            return translate(source, null, delivery).messages().stream()
                    .map(Message::device)
                    .findFirst()
                    .orElse(null);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private Translation translate(Source source, @Nullable DeviceId sender, Delivery delivery) {
        return Translation.of(
                source, delivery, new Translation.Context(sender, time.wallMs(), unique(), maxPayloadBytes));
    }

    private Fingerprint unique() {
        return new Fingerprint(salt, deliveries.incrementAndGet());
    }

    private CompletableFuture<Receipt> wrongSecret(Source source, String secret) {
        String text = "the sender for the source " + Text.quote(source.name())
                + (secret.isEmpty() ? " did not show its secret" : " showed a wrong secret");
        countersOf(source).failed(text);
        return CompletableFuture.completedFuture(new Receipt.Refused(Receipt.Refused.Reason.WRONG_SECRET, text));
    }

    private static CompletableFuture<Receipt> tooLarge(IllegalArgumentException e) {
        return CompletableFuture.completedFuture(
                new Receipt.Refused(Receipt.Refused.Reason.TOO_LARGE, "" + e.getMessage()));
    }
}
