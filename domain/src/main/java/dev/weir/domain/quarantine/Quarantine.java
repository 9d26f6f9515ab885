package dev.weir.domain.quarantine;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.tally.Tally;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The port to messages that settling set aside. It shares its store with deduplication, which fills it.
 *
 * <p><b>Atomicity.</b> Each call moves some messages and adjusts the totals in one transaction. It takes the oldest,
 * and only as many as keep the transaction short, so callers repeat it until it moves none.
 *
 * <p><b>Durability.</b> A write that returned survives a crash.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once, also while settling runs. Calls block.
 *
 * <p><b>Failures.</b> After a {@link StorageException} the messages are either moved or still here. Repeating is safe.
 */
public interface Quarantine {

    /** Returns the groups of up to {@code devices} devices, in the order of their ids, then of the reasons' names. */
    List<Group> list(@Nullable DeviceId after, int devices);

    /** Returns a device's messages past {@code afterNumber}, oldest first. */
    List<Item> read(DeviceId device, long afterNumber, PageLimit limit);

    /**
     * Stores, if absent, some of the device's messages that were received by {@code asOfMs}. Those that an erasure
     * covers stay for it to remove, and those that the database rejects stay too.
     *
     * @return the change to the totals, where {@code quarantined} is zero or less
     */
    Tally release(DeviceId device, long asOfMs);

    /** Deletes some of the device's messages that were received by {@code asOfMs}, and returns how many. */
    int drop(DeviceId device, long asOfMs);

    /**
     * One device's messages with one reason.
     *
     * @param detail that of one of them
     */
    record Group(
            DeviceId device,
            QuarantineReason reason,
            String detail,
            long messages,
            long firstReceivedAtMs,
            long lastReceivedAtMs) {}

    /** A message, and its number in the order of quarantining. */
    record Item(long number, Quarantined quarantined) {}
}
