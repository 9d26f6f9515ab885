package dev.weir.domain.reading;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.lease.Fence;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The port that reads stored readings: one device's by time, or all by position. It shares its store with deduplication.
 *
 * <p><b>Atomicity.</b> A page shows only committed readings. Pages are not a snapshot, and nor is a scan: a late reading
 * may appear behind a cursor. To see each reading, follow the feed.
 *
 * <p><b>Threading.</b> Any thread may call. Calls block, and only {@link #maintain} writes.
 *
 * <p><b>Failures.</b> {@link StorageException}, never a partial page.
 */
public interface History {

    /** Returns readings in the query's {@linkplain HistoryQuery#order order}. Only an empty list means that there are no more. */
    List<Reading> read(HistoryQuery query, PageLimit limit);

    /**
     * Returns the readings past the position in order, also those that have left the feed. Only an empty list means
     * that there are no more.
     */
    List<Reading> after(long position, PageLimit limit);

    /**
     * Gives the visitor each of the device's readings in the period once, in any order, in memory that does not grow
     * with the period. Both ends are included. What the visitor throws ends the scan, and passes through unchanged.
     * This default reads pages: override it if the payloads alone cost less.
     */
    default void scan(DeviceId device, long firstMs, long lastMs, BiConsumer<HistoryCursor, byte[]> visitor) {
        var query = new HistoryQuery(device, firstMs, lastMs, null);
        for (List<Reading> page = read(query, PageLimit.FULL); !page.isEmpty(); page = read(query, PageLimit.FULL)) {
            page.forEach(reading -> visitor.accept(
                    reading.historyCursor(), reading.message().payload().bytes()));
            query = query.following(page.get(page.size() - 1));
        }
    }

    /**
     * Returns when the reading that is each device's entry in the latest feed was received. A device with no entry, or
     * with a tombstone, is left out.
     */
    Map<DeviceId, Long> latestReceivedAtMs(Collection<DeviceId> devices);

    /**
     * Does one short step of the upkeep of the adapter's own indexes, such as building one for an upgraded store. No
     * answer of this port depends on it, only its speed. A write whose fence no longer holds is refused.
     *
     * @return false if there was nothing to do
     */
    default boolean maintain(Fence fence) {
        return false;
    }
}
