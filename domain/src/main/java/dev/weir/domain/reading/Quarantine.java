package dev.weir.domain.reading;

import dev.weir.domain.Internal;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.message.Arrival;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The port to messages that settling set aside. It shares its store with deduplication, which fills it.
 *
 * <p><b>Atomicity.</b> Each call moves its messages and adjusts the totals in one transaction.
 *
 * <p><b>Durability.</b> A write that returned survives a crash.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once, also while settling runs. Calls block.
 *
 * <p><b>Failures.</b> After a {@link StorageException} the messages are either moved or still here. Retrying is safe.
 */
public interface Quarantine {

    /** Returns the groups of up to {@code devices} devices, in the order of their ids, then of the reasons' names. */
    List<Group> list(@Nullable DeviceId after, int devices);

    /** Returns a device's messages past {@code afterNumber}, oldest first. */
    List<Item> read(DeviceId device, long afterNumber, PageLimit limit);

    /** Returns the number of the message that was quarantined last, even if it has gone since; 0 at first. */
    long lastNumber();

    /** Returns about how many {@linkplain Quarantined#bytes bytes} the messages take. */
    long bytes();

    /**
     * Stores, if absent and in this order, those of a device's messages that are still in quarantine, and removes them.
     * It first finishes the sweep of the device's erasure, if there is one. Messages that the database rejects stay.
     *
     * @param byNumber what to store for each, with its payload perhaps decoded; at most a page
     * @return the change to the totals, where {@code quarantined} is zero or less
     */
    Tally release(DeviceId device, SortedMap<Long, Arrival> byNumber, long nowMs);

    /** Gives those of the messages that are still in quarantine the reason and detail that they have here. */
    void changeReasons(List<Item> items);

    /** Deletes as many of the oldest selected messages as keep the transaction short, and returns how many. */
    int drop(Selection selection);

    /**
     * Some of one device's messages.
     *
     * @param reason null for any
     * @param lastNumber those that were quarantined after this one are left out
     */
    record Selection(DeviceId device, @Nullable QuarantineReason reason, long lastNumber) {
        public static Selection all(DeviceId device) {
            return new Selection(device, null, Long.MAX_VALUE);
        }

        /** Throws {@link IllegalArgumentException} for {@link DeviceId#DAMAGED}, whose bytes are not messages. */
        @Internal
        public void requireReleasable() {
            if (device.equals(DeviceId.DAMAGED)) {
                throw new IllegalArgumentException("damaged bytes cannot be released: read them, then drop them");
            }
        }

        public boolean includes(Item item) {
            return item.number() <= lastNumber
                    && item.quarantined().arrival().device().equals(device)
                    && (reason == null || reason == item.quarantined().reason());
        }
    }

    /**
     * One device's messages with one reason.
     *
     * @param detail that of one of them
     * @param lastNumber that of the last to be quarantined
     */
    record Group(
            DeviceId device,
            QuarantineReason reason,
            String detail,
            long messages,
            long firstReceivedAtMs,
            long lastReceivedAtMs,
            long lastNumber) {}

    /** A message, and its number in the order of quarantining. */
    record Item(long number, Quarantined quarantined) {}
}
