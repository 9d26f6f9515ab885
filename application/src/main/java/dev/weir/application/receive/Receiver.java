package dev.weir.application.receive;

import static java.util.Objects.requireNonNull;

import dev.weir.application.monitor.Gauges;
import dev.weir.application.monitor.Meters;
import dev.weir.application.task.CoreLog;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.internal.RepeatedLog;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Origin;
import dev.weir.domain.monitoring.ActivityTracker;
import dev.weir.domain.reception.Load;
import dev.weir.domain.reception.Pressure;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import dev.weir.domain.reception.SenderCheck;
import dev.weir.domain.staging.BatchFormat;
import dev.weir.domain.time.TimeSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The receiving use case: check the sender, apply admission control, stage. It never touches the readings. */
public final class Receiver implements Reception {

    // Keeps one staged batch, which is never split, within a database's usual packet size.
    private static final int MAX_CALL_BYTES = 12 * 1024 * 1024;
    // And within the settler's memory, where each message takes a few hundred bytes beside its own.
    private static final int MAX_CALL_MESSAGES = 100_000;
    private static final int MESSAGE_OVERHEAD_BYTES = 200;

    private final ReceiveRules rules;
    private final SourceList sources;
    private final TimeSource time;
    private final DeviceRegistry registry;
    private final DeviceLoader loader;
    private final CommitQueue commits;
    private final Throttle throttle;
    private final Gauges gauges;
    private final Meters meters;
    private final ActivityTracker activity;

    private final RepeatedLog log;

    private volatile boolean open;

    public Receiver(
            ReceiveRules rules,
            SourceList sources,
            TimeSource time,
            DeviceRegistry registry,
            DeviceLoader loader,
            CommitQueue commits,
            Throttle throttle,
            Gauges gauges,
            Meters meters,
            ActivityTracker activity) {
        this.rules = rules;
        this.sources = sources;
        this.time = time;
        this.registry = registry;
        this.loader = loader;
        this.commits = commits;
        this.throttle = throttle;
        this.gauges = gauges;
        this.meters = meters;
        this.activity = activity;
        this.log = new RepeatedLog(CoreLog.LOG, time);

        this.open = rules.enabled();
    }

    @Override
    public CompletableFuture<Receipt> greet(Sender sender) {
        return receive(sender, List.of());
    }

    @Override
    public CompletableFuture<Receipt> receive(Sender sender, List<Message> messages) {
        for (Message message : messages) {
            if (!message.device().equals(sender.device())) {
                throw new IllegalArgumentException(sender + " cannot send a message of " + message.device());
            }
        }
        List<Message> own = List.copyOf(messages);
        return measured(
                own,
                sender.via(),
                bytes -> withDevice(
                        sender.device(),
                        bytes + (long) own.size() * MESSAGE_OVERHEAD_BYTES,
                        device -> check(sender, device, own, bytes)));
    }

    /**
     * Stages a source's messages, of any devices, all or none. No device is looked up: settling registers those that are
     * new, and quarantines what a disabled one sent.
     *
     * @param retries whether the sender will try again. If not, it is refused only when all are
     */
    CompletableFuture<Receipt> receiveFromSource(Origin origin, boolean retries, List<Message> messages) {
        return measured(messages, requireNonNull(origin.via()), bytes -> {
            if (messages.isEmpty()) {
                return CompletableFuture.completedFuture(Receipt.Accepted.CARRY_ON);
            }
            DeviceId first = messages.get(0).device();
            boolean alone =
                    messages.stream().allMatch(message -> message.device().equals(first));
            Device slowed = retries && alone ? registry.cached(first).device() : null;
            return admit(
                    first,
                    slowed,
                    messages,
                    bytes,
                    origin,
                    retries ? pressure() : pressure().withoutShedding());
        });
    }

    /** Goes on with the device's registration, or with null if it has none: at once if it is cached, else later. */
    CompletableFuture<Receipt> withDevice(
            DeviceId id, long heldBytes, Function<@Nullable Device, CompletableFuture<Receipt>> next) {
        DeviceRegistry.Cached cached = registry.cached(id);
        if (cached.hit()) {
            return next.apply(cached.device());
        }
        var later = new CompletableFuture<CompletableFuture<Receipt>>();
        loader.load(id, heldBytes, new DeviceLoader.Outcome() {
            @Override
            public void found(@Nullable Device device) {
                later.complete(next.apply(device));
            }

            @Override
            public void failed(Receipt.Busy.Cause why) {
                later.complete(CompletableFuture.completedFuture(throttle.busy(why)));
            }
        });
        if (!open) {
            // Closing may have emptied the queue just before this call filled it.
            loader.abandon(Receipt.Busy.Cause.NOT_RECEIVING);
        }
        return later.thenCompose(Function.identity());
    }

    /** Returns the refusal that the sender has earned, if any, and notes it for the operator. */
    Optional<Receipt.Refused> refusal(Sender sender, @Nullable Device device) {
        Optional<Receipt.Refused> refusal = device == null
                ? SenderCheck.refusalOfStranger(
                        sender.device(),
                        rules.unknownDevices(),
                        isQuarantineFull(),
                        sources.claimantOf(sender.device()))
                : SenderCheck.refusal(sender, device);
        refusal.ifPresent(refused -> {
            activity.refused(sender.device(), refused.reason(), time.wallMs());
            if (refused.reason() == Receipt.Refused.Reason.WRONG_WAY_IN) {
                // It may be the real device that is locked out, and a tracker cannot say so.
                log.warn("via", refused.text(), null);
            }
        });
        return refusal;
    }

    /** Checks the limits of one call, goes on with its packed size, and counts the answer. */
    private CompletableFuture<Receipt> measured(
            List<Message> messages, String via, IntFunction<CompletableFuture<Receipt>> next) {
        long startNanos = meters.nowNanos();
        int count = messages.size();
        CompletableFuture<Receipt> receipt = withinLimits(messages, via, next);
        meters.verified(count, startNanos);
        return receipt.thenApply(answer -> {
            meters.answered(answer, count);
            return answer;
        });
    }

    private CompletableFuture<Receipt> withinLimits(
            List<Message> messages, String via, IntFunction<CompletableFuture<Receipt>> next) {
        long bytes = 0;
        for (Message message : messages) {
            int size = message.payload().size();
            // What a source could not map is kept whole, so that its neighbours are not refused with it.
            if (size > rules.maxPayloadBytes() && !(message.kind() == IdentityKind.NONE && message.defect() != null)) {
                return tooLarge(message, "the payload has " + size + " bytes; the limit is " + rules.maxPayloadBytes());
            }
            bytes += BatchFormat.packedBytes(message, via);
        }
        if (messages.size() > MAX_CALL_MESSAGES) {
            return tooLarge(
                    messages.get(0),
                    "there are " + messages.size() + " messages; the limit is " + MAX_CALL_MESSAGES + " at once");
        }
        if (bytes > MAX_CALL_BYTES) {
            return tooLarge(
                    messages.get(0),
                    "these " + messages.size() + " messages take over " + MAX_CALL_BYTES
                            + " bytes to stage; send fewer at once");
        }
        return open
                ? next.apply((int) bytes)
                : CompletableFuture.completedFuture(throttle.busy(Receipt.Busy.Cause.NOT_RECEIVING));
    }

    private CompletableFuture<Receipt> check(
            Sender sender, @Nullable Device device, List<Message> messages, int bytes) {
        Optional<Receipt.Refused> refusal = refusal(sender, device);
        if (refusal.isPresent()) {
            return CompletableFuture.completedFuture(refusal.get());
        }
        if (messages.isEmpty()) {
            return CompletableFuture.completedFuture(Receipt.Accepted.CARRY_ON);
        }
        var origin = new Origin(sender.proves(device == null ? null : device.secret()), sender.via(), false);
        return admit(sender.device(), device, messages, bytes, origin, pressure());
    }

    /** Asks admission, which charges the device {@code id}, and stages what it lets in. */
    private CompletableFuture<Receipt> admit(
            DeviceId id, @Nullable Device device, List<Message> messages, int bytes, Origin origin, Pressure pressure) {
        Receipt decision = throttle.decide(id, device, messages.size(), bytes, pressure);
        long nowMs = time.wallMs();
        activity.saw(messages, decision instanceof Receipt.Accepted, nowMs);
        if (!(decision instanceof Receipt.Accepted)) {
            return CompletableFuture.completedFuture(decision);
        }
        if (device == null && !origin.fromSource() && rules.unknownDevices() == UnknownDevicePolicy.QUARANTINE) {
            gauges.quarantine().admitted(messages);
        }
        CompletableFuture<Receipt> staged = commits.submit(
                BatchFormat.pack(messages, nowMs, rules.hasHook() ? origin.needingHook() : origin),
                messages.size(),
                nowMs,
                decision);
        if (!open) {
            // Closing may have emptied the queue just before this call filled it.
            commits.abandonQueued(Receipt.Busy.Cause.NOT_RECEIVING);
        }
        return device == null || device.minIntervalMs() == 0 ? staged : withdrawnIfBusy(id, staged);
    }

    /** As the disk fills up, unknown devices are refused first: at the level where pacing begins. */
    private boolean isQuarantineFull() {
        return gauges.quarantine().isFull()
                || gauges.freeDiskBytes() / 2 < rules.loadLimits().minFreeDiskBytes();
    }

    private CompletableFuture<Receipt> withdrawnIfBusy(DeviceId slowed, CompletableFuture<Receipt> staged) {
        return staged.thenApply(receipt -> {
            if (receipt instanceof Receipt.Busy) {
                throttle.withdraw(slowed);
            }
            return receipt;
        });
    }

    public Pressure pressure() {
        long backlog = commits.messagesInFlight() + gauges.backlog();
        return rules.loadLimits()
                .pressure(new Load(commits.delayMs(), commits.bytesInFlight(), backlog, gauges.freeDiskBytes()));
    }

    public void stop() {
        open = false;
    }

    private CompletableFuture<Receipt> tooLarge(Message message, String text) {
        activity.refused(message.device(), Receipt.Refused.Reason.TOO_LARGE, time.wallMs());
        return CompletableFuture.completedFuture(new Receipt.Refused(Receipt.Refused.Reason.TOO_LARGE, text));
    }
}
