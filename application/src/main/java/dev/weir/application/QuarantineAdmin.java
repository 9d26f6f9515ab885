package dev.weir.application;

import dev.weir.application.settle.Releaser;
import dev.weir.application.settle.Remapper;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.Via;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Tally;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Listing, releasing and dropping quarantined messages. Calls block, and throw {@link StorageException} if storage
 * fails.
 */
public final class QuarantineAdmin {

    private final Quarantine quarantine;
    private final Devices devices;
    private final Remapper remapper;
    private final Releaser releaser;

    QuarantineAdmin(Quarantine quarantine, Devices devices, Remapper remapper, Releaser releaser) {
        this.quarantine = quarantine;
        this.devices = devices;
        this.remapper = remapper;
        this.releaser = releaser;
    }

    /** Returns what waits and why, for 1 to 1,000 devices in id order. */
    public List<Quarantine.Group> list(@Nullable DeviceId after, int limit) {
        return quarantine.list(after, PageLimit.of(limit).items());
    }

    /** Returns 1 to 1,000 of a device's messages, oldest first. Only an empty list means that there are no more. */
    public List<Quarantine.Item> read(DeviceId device, long afterNumber, int limit) {
        return quarantine.read(device, afterNumber, PageLimit.of(limit));
    }

    /** Releases all that the device has in quarantine, whatever the reason was. */
    public Tally release(DeviceId device) {
        return release(Quarantine.Selection.all(device));
    }

    /**
     * Stores the selected messages; a record that its source could not map is mapped again. One that the payload hook rejects stays, with that
     * cause. It does not register or enable the device.
     *
     * @return how many were stored, and how many were duplicates
     * @throws IllegalArgumentException for {@link DeviceId#DAMAGED}, whose bytes are not messages
     */
    public Tally release(Quarantine.Selection selection) {
        if (selection.device().equals(DeviceId.DAMAGED)) {
            throw new IllegalArgumentException("damaged bytes cannot be released: read them, then drop them");
        }
        Quarantine.Selection upToNow = upToNow(selection);
        boolean withUnmapped = selection.reason() == null || selection.reason() == QuarantineReason.UNMAPPED;
        Tally total = withUnmapped ? remapper.release(upToNow) : Tally.ZERO;
        takeVia(upToNow);
        String via = devices.find(selection.device())
                .filter(device -> device.secret() == null)
                .map(Device::via)
                .filter(name -> !name.equals(Via.ANY))
                .orElse(null);
        return total.plus(releaser.release(upToNow, via));
    }

    /** A released message can be a device's first, and then pins it to a transport. */
    private void takeVia(Quarantine.Selection selection) {
        read(selection.device(), 0, PageLimit.MAX_ITEMS).stream()
                .filter(selection::includes)
                .map(item -> item.quarantined().arrival().via())
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(via -> devices.change(
                        selection.device(), device -> device.awaitsVia() ? device.withVia(via) : device));
    }

    /** Drops all that the device has in quarantine. */
    public long drop(DeviceId device) {
        return drop(Quarantine.Selection.all(device));
    }

    /** Deletes the selected messages, and returns how many there were. */
    public long drop(Quarantine.Selection selection) {
        Quarantine.Selection upToNow = upToNow(selection);
        long total = 0;
        int dropped;
        while ((dropped = quarantine.drop(upToNow)) > 0) {
            total += dropped;
        }
        return total;
    }

    /** Excludes later arrivals, so that the work ends even if the device keeps sending. */
    private Quarantine.Selection upToNow(Quarantine.Selection selection) {
        long lastNumber = Math.min(selection.lastNumber(), quarantine.lastNumber());
        return new Quarantine.Selection(selection.device(), selection.reason(), lastNumber);
    }
}
