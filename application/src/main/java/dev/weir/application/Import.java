package dev.weir.application;

import dev.weir.domain.Internal;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Imports historical readings. It stages and settles a chunk at a time, so that neither memory nor the backlog grows,
 * and it is idempotent. It is for one thread, and its calls block.
 */
@Internal
public final class Import {

    /** A chunk is full at this many readings, or at 4 MiB. */
    public static final int CHUNK_READINGS = 20_000;

    private static final int CHUNK_BYTES = 4 * 1024 * 1024;

    private final Weir weir;
    private final boolean registers;
    private final Settings settings;
    private final Tally before;
    private final List<Numbered> chunk = new ArrayList<>();
    private long chunkBytes;
    private long imported;

    /**
     * Begins an import, under the Weir's limits on payloads and free disk space.
     *
     * @param register whether to register unknown devices, without a secret, whatever the Weir's policy for them is
     */
    public Import(Weir weir, boolean register) {
        this.weir = weir;
        this.settings = weir.settings();
        this.registers = registers(register, settings.unknownDevices());
        this.before = weir.status().totals();
    }

    /** Tells whether an import registers unknown devices. If not, it rejects their readings. */
    public static boolean registers(boolean asked, UnknownDevicePolicy policy) {
        return asked || policy == UnknownDevicePolicy.REGISTER;
    }

    /** Adds a reading to the chunk, under a number by which a rejection names it, such as its line. */
    public void add(long number, Arrival reading) {
        chunk.add(new Numbered(number, reading));
        chunkBytes += reading.message().size();
    }

    /** Tells whether it is time to {@link #commit}. */
    public boolean isFull() {
        return chunk.size() >= CHUNK_READINGS || chunkBytes >= CHUNK_BYTES;
    }

    /**
     * Stages and settles the chunk, and returns the readings that were left out.
     *
     * @throws LowDiskException below twice the minimum of free disk space, where devices begin to be paced
     */
    public List<Rejection> commit() {
        if (settings.freeDisk().getAsLong() / 2 < settings.loadLimits().minFreeDiskBytes()) {
            throw new LowDiskException();
        }
        Set<DeviceId> ids = chunk.stream()
                .map(Numbered::reading)
                .filter(reading -> faultOf(reading).isEmpty())
                .map(Arrival::device)
                .collect(Collectors.toSet());
        Map<DeviceId, Device> devices =
                registers ? weir.devices().registerAll(ids) : weir.devices().findAll(ids);
        var admitted = new ArrayList<Arrival>();
        var rejections = new ArrayList<Rejection>();
        for (Numbered next : chunk) {
            Arrival reading = next.reading;
            faultOf(reading)
                    .or(() -> faultOf(devices.get(reading.device())))
                    .ifPresentOrElse(
                            reason -> rejections.add(new Rejection(next.number, reading, reason)),
                            () -> admitted.add(reading));
        }
        weir.backfill(admitted);
        weir.settle();
        imported += admitted.size();
        chunk.clear();
        chunkBytes = 0;
        return rejections;
    }

    private Optional<Reason> faultOf(Arrival reading) {
        if (reading.device().isReserved()) {
            return Optional.of(Reason.RESERVED_DEVICE);
        }
        return reading.message().payload().size() > maxPayloadBytes()
                ? Optional.of(Reason.TOO_LARGE)
                : Optional.empty();
    }

    private static Optional<Reason> faultOf(@Nullable Device device) {
        if (device == null) {
            return Optional.of(Reason.UNKNOWN_DEVICE);
        }
        return device.enabled() ? Optional.empty() : Optional.of(Reason.DISABLED_DEVICE);
    }

    public int maxPayloadBytes() {
        return settings.maxPayloadBytes();
    }

    /** Returns how many readings were committed, duplicates included. */
    public long imported() {
        return imported;
    }

    /**
     * Returns how the store's totals have changed since the import began. Any settler may settle what it stages, so
     * this includes what devices sent meanwhile.
     */
    public Tally settled() {
        Tally now = weir.status().totals();
        return new Tally(
                now.stored() - before.stored(),
                now.duplicates() - before.duplicates(),
                now.quarantined() - before.quarantined(),
                now.erased() - before.erased(),
                now.dropped() - before.dropped());
    }

    /** The import stops, to leave the last of the disk to devices. The chunk is not staged. */
    public static final class LowDiskException extends IllegalStateException {
        private static final long serialVersionUID = 1;

        LowDiskException() {
            super("less than twice the minimum of disk space is free");
        }
    }

    private record Numbered(long number, Arrival reading) {}

    /** A reading that was left out. */
    public record Rejection(long number, Arrival reading, Reason reason) {}

    /** Why a reading may not be imported. */
    public enum Reason {
        UNKNOWN_DEVICE,
        DISABLED_DEVICE,
        RESERVED_DEVICE,
        TOO_LARGE
    }
}
