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
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Listing, releasing and dropping quarantined messages. Calls block, and throw {@link StorageException} if storage
 * fails.
 */
public final class QuarantineAdmin {

    /** What may be forged, is unwanted or is no reading is released only where its reason is named. */
    private static final Set<QuarantineReason> ONLY_BY_NAME =
            Set.of(QuarantineReason.UNPROVEN_SENDER, QuarantineReason.DISABLED_DEVICE, QuarantineReason.UNDECODABLE);

    private static final int MESSAGES_IN_ONE_CALL = 100_000;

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
        selection.requireReleasable();
        Quarantine.Selection upToNow = upToNow(selection);
        boolean withUnmapped = selection.reason() == null || selection.reason() == QuarantineReason.UNMAPPED;
        Tally total = withUnmapped ? remapper.release(upToNow) : Tally.ZERO;
        String via = takeVia(upToNow)
                .filter(device -> device.secret() == null)
                .map(Device::via)
                .filter(name -> !name.equals(Via.ANY))
                .orElse(null);
        return total.plus(releaser.release(upToNow, via));
    }

    /**
     * Releases what the next devices have in quarantine: 1,000 of them, or fewer if they have over 100,000 messages.
     *
     * @param after null to begin, and then the last result's {@code next}
     * @param reason null for all but {@code UNPROVEN_SENDER}, {@code DISABLED_DEVICE} and {@code UNDECODABLE}. What came
     *     as an unknown device that has a secret by now stays too, unless this names it and {@code register} is false
     * @param lastNumber those that were quarantined after this one are left out
     * @param register whether to register the unknown devices first, without a secret
     */
    public Released releaseAll(
            @Nullable DeviceId after, @Nullable QuarantineReason reason, long lastNumber, boolean register) {
        var byDevice = new TreeMap<DeviceId, List<Quarantine.Group>>();
        long messages = 0;
        for (Quarantine.Group group : list(after, PageLimit.MAX_ITEMS)) {
            if (messages >= MESSAGES_IN_ONE_CALL && !byDevice.containsKey(group.device())) {
                break;
            }
            byDevice.computeIfAbsent(group.device(), id -> new ArrayList<>()).add(group);
            messages += group.messages();
        }
        Map<DeviceId, Device> known = devices.findAll(byDevice.keySet());
        Set<DeviceId> guarded = reason == null || register ? withSecrets(known.values()) : Set.of();
        List<Quarantine.Group> chosen = byDevice.values().stream()
                .flatMap(List::stream)
                .filter(group -> group.reason() != QuarantineReason.DAMAGED)
                .filter(group -> group.reason() != QuarantineReason.UNKNOWN_DEVICE || !guarded.contains(group.device()))
                .filter(group -> reason == null ? !ONLY_BY_NAME.contains(group.reason()) : group.reason() == reason)
                .filter(group -> group.lastNumber() <= lastNumber
                        || read(group.device(), 0, 1).stream().anyMatch(first -> first.number() <= lastNumber))
                .toList();
        int registered = register ? registerUnknown(chosen, known.keySet()) : 0;
        Tally moved = Tally.ZERO;
        for (Quarantine.Group group : chosen) {
            moved = moved.plus(release(new Quarantine.Selection(group.device(), group.reason(), lastNumber)));
        }
        boolean more = byDevice.size() == PageLimit.MAX_ITEMS || messages >= MESSAGES_IN_ONE_CALL;
        return new Released(
                (int) chosen.stream().map(Quarantine.Group::device).distinct().count(),
                registered,
                moved,
                messages + moved.quarantined(),
                more ? byDevice.lastKey() : null);
    }

    private static Set<DeviceId> withSecrets(Collection<Device> known) {
        return known.stream()
                .filter(device -> device.secret() != null)
                .map(Device::id)
                .collect(Collectors.toSet());
    }

    private int registerUnknown(List<Quarantine.Group> groups, Set<DeviceId> known) {
        Set<DeviceId> unknown = groups.stream()
                .filter(group -> group.reason() == QuarantineReason.UNKNOWN_DEVICE)
                .map(Quarantine.Group::device)
                .filter(id -> !known.contains(id))
                .collect(Collectors.toSet());
        devices.registerAll(unknown);
        return unknown.size();
    }

    /** A released message can be a device's first, and then pins it to a transport. Returns the device as it is then. */
    private Optional<Device> takeVia(Quarantine.Selection selection) {
        return read(selection.device(), 0, PageLimit.MAX_ITEMS).stream()
                .filter(selection::includes)
                .map(item -> item.quarantined().arrival().via())
                .filter(Objects::nonNull)
                .findFirst()
                .map(via ->
                        devices.change(selection.device(), device -> device.awaitsVia() ? device.withVia(via) : device))
                .orElseGet(() -> devices.find(selection.device()));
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

    /**
     * What one call of {@link #releaseAll} did.
     *
     * @param devices how many had messages to release
     * @param kept how many messages stay in quarantine, of the devices that it came to
     * @param next null if no device is left
     */
    public record Released(
            int devices,
            int registered,
            Tally moved,
            long kept,
            @Nullable DeviceId next) {}
}
