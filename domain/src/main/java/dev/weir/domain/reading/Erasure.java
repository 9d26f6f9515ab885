package dev.weir.domain.reading;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.message.Message;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.Watermark;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The marker that a device, or periods of its history, are being erased. It covers what was staged, stored or
 * quarantined at each request, and stays until all that is gone. What the device sends afterwards is new data.
 *
 * @param staged null for a marker of Weir 0.1.0, which covered messages by their time of receipt
 * @param lastPosition the readings up to this one are erased
 * @param registryRevision the device's registration up to this revision is erased; negative if it stays
 * @param swept whether the readings and quarantined messages are gone
 * @param periods erased besides, in the order of their requests
 */
public record Erasure(
        DeviceId device,
        long requestedAtMs,
        @Nullable Watermark staged,
        long lastPosition,
        long registryRevision,
        boolean swept,
        List<Period> periods) {

    public Erasure {
        periods = List.copyOf(periods);
    }

    /** Makes the marker for a whole device. */
    public Erasure(
            DeviceId device,
            long requestedAtMs,
            @Nullable Watermark staged,
            long lastPosition,
            long registryRevision,
            boolean swept) {
        this(device, requestedAtMs, staged, lastPosition, registryRevision, swept, List.of());
    }

    /** Returns a marker that erases nothing but the periods that are {@linkplain #with added} to it. */
    public static Erasure keepingDevice(DeviceId device, long requestedAtMs) {
        return new Erasure(device, requestedAtMs, new Watermark(Map.of()), 0, -1, false);
    }

    public boolean removesDevice() {
        return registryRevision >= 0;
    }

    /** Tells whether a staged message of this device is among those to erase. */
    public boolean covers(BatchId batch, Arrival arrival) {
        boolean withDevice = staged != null
                ? staged.covers(batch)
                : arrival.via() == null && arrival.receivedAtMs() <= requestedAtMs;
        return withDevice
                || periods.stream()
                        .anyMatch(period -> period.includes(arrival.readingTimeMs()) && period.staged.covers(batch));
    }

    /** Tells whether a message of this device could be taken for a duplicate of a reading that waits for its sweep. */
    public boolean mayHoldCopyOf(Arrival arrival) {
        return !swept
                && (removesDevice()
                        || arrival.message().kind() == IdentityKind.KEYED
                        || periods.stream().anyMatch(period -> period.includes(arrival.readingTimeMs())));
    }

    /**
     * Tells whether a reading is erased, and so must not be shown while it waits for its sweep.
     *
     * @param deviceTime null for a reading without one
     */
    public static boolean hides(
            Map<DeviceId, Erasure> pending,
            DeviceId device,
            long position,
            @Nullable DeviceTime deviceTime,
            long receivedAtMs) {
        Erasure erasure = pending.get(device);
        return erasure != null && erasure.hides(position, deviceTime == null ? receivedAtMs : deviceTime.epochMs());
    }

    /** Tells the same of a reading as a whole. */
    public static boolean hides(Map<DeviceId, Erasure> pending, Reading reading) {
        Message message = reading.message();
        return hides(pending, message.device(), reading.position(), message.deviceTime(), reading.receivedAtMs());
    }

    /** Tells the same of this device's reading at this time of its history. */
    public boolean hides(long position, long timeMs) {
        return position <= lastPosition
                || periods.stream().anyMatch(period -> position <= period.lastPosition && period.includes(timeMs));
    }

    /** Returns this marker with the periods of an earlier one, which it replaces, and all that it covered in staging. */
    public Erasure replacing(@Nullable Erasure earlier) {
        if (earlier == null) {
            return this;
        }
        Watermark both = staged == null || earlier.staged == null ? staged : staged.with(earlier.staged);
        return new Erasure(device, requestedAtMs, both, lastPosition, registryRevision, swept, earlier.periods);
    }

    /** Returns this marker with one more period, and so not swept. */
    public Erasure with(Period period) {
        List<Period> all = Stream.concat(periods.stream(), Stream.of(period)).toList();
        return new Erasure(device, requestedAtMs, staged, lastPosition, registryRevision, false, all);
    }

    public Erasure afterSweep() {
        return new Erasure(device, requestedAtMs, staged, lastPosition, registryRevision, true, periods);
    }

    /**
     * A period of the device's history, with both of its ends.
     *
     * @param staged what was staged at the request
     * @param lastPosition the period's readings up to this one are erased
     */
    public record Period(long firstMs, long lastMs, Watermark staged, long lastPosition) {

        public boolean includes(long timeMs) {
            return firstMs <= timeMs && timeMs <= lastMs;
        }
    }
}
