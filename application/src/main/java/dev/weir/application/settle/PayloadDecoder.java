package dev.weir.application.settle;

import static java.util.Objects.requireNonNull;

import dev.weir.application.task.CoreLog;
import dev.weir.application.task.HostCode;
import dev.weir.domain.internal.RepeatedLog;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayList;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Applies the host's {@link PayloadHook}, if there is one, to what is about to be stored. */
public final class PayloadDecoder {
    /** Once payloads have grown by this much, further batches wait for the next transaction. */
    static final int ENOUGH_GROWTH_BYTES = 4 * 1024 * 1024;

    // A batch cannot be split, so its growth has a limit of its own.
    private static final int MAX_GROWTH_BYTES = 16 * 1024 * 1024;

    private final @Nullable PayloadHook hook;
    private final int maxPayloadBytes;
    private final RepeatedLog log;

    public PayloadDecoder(@Nullable PayloadHook hook, int maxPayloadBytes, TimeSource time) {
        this.hook = hook;
        this.maxPayloadBytes = maxPayloadBytes;
        this.log = new RepeatedLog(CoreLog.LOG, time);
    }

    /** Returns the settlement, or its first batches, with each message decoded or quarantined. */
    Settlement decode(Settlement planned) {
        if (hook == null && planned.batches().stream().noneMatch(PayloadDecoder::needsHook)) {
            return planned;
        }
        var batches = new ArrayList<Settlement.Batch>();
        long growth = 0;
        for (Settlement.Batch batch : planned.batches()) {
            var toStore = new ArrayList<Arrival>(batch.toStore().size());
            var toQuarantine = new ArrayList<>(batch.toQuarantine());
            for (Arrival sent : batch.toStore()) {
                try {
                    Arrival decoded = decodeStaged(sent, growth);
                    growth += growth(sent, decoded);
                    toStore.add(decoded);
                } catch (PayloadHook.Rejection e) {
                    toQuarantine.add(rejected(sent, e));
                }
            }
            batches.add(new Settlement.Batch(batch.id(), toStore, toQuarantine));
            if (growth >= ENOUGH_GROWTH_BYTES) {
                break;
            }
        }
        return new Settlement(planned.checkpointVersion(), batches, planned.settledAtMs());
    }

    private static boolean needsHook(Settlement.Batch batch) {
        return batch.toStore().stream().anyMatch(sent -> sent.origin().needsHook());
    }

    private Arrival decodeStaged(Arrival sent, long growth) throws PayloadHook.Rejection {
        if (hook == null && sent.origin().needsHook()) {
            throw new PayloadHook.Rejection(
                    "the node that received it has a payload hook, and the process that settled it has none");
        }
        if (growth >= MAX_GROWTH_BYTES) {
            throw new PayloadHook.Rejection("the payload hook made its batch grow by over 16 MiB; release it");
        }
        return decode(sent);
    }

    /** An imported reading is left alone, since an export holds what was decoded already. */
    Arrival decode(Arrival sent) throws PayloadHook.Rejection {
        if (hook == null || sent.via() == null) {
            return sent;
        }
        Payload payload = call(hook, sent.message());
        if (payload.size() > maxPayloadBytes) {
            throw new PayloadHook.Rejection(
                    "the payload hook gave " + payload.size() + " bytes; the limit is " + maxPayloadBytes);
        }
        return new Arrival(sent.message().decodedAs(payload), sent.receivedAtMs(), sent.origin());
    }

    private Payload call(PayloadHook own, Message message) throws PayloadHook.Rejection {
        try {
            return requireNonNull(HostCode.callHook(own, message), "the hook returned null");
        } catch (PayloadHook.Rejection e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the payload hook was interrupted");
        } catch (Exception | Error e) {
            // Errors too: one payload that overflows the hook's stack would otherwise stop settling at each start.
            log.warn("hook", "the payload hook failed on a message of " + message.device(), e);
            throw new PayloadHook.Rejection("the payload hook threw " + e);
        }
    }

    static long growth(Arrival sent, Arrival decoded) {
        return (long) decoded.message().payload().size()
                - sent.message().payload().size();
    }

    static Quarantined rejected(Arrival sent, PayloadHook.Rejection why) {
        return new Quarantined(sent, QuarantineReason.REJECTED, Text.escape(String.valueOf(why.getMessage())));
    }
}
