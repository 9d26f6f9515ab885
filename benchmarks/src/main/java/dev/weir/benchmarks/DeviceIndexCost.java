package dev.weir.benchmarks;

import dev.weir.domain.message.Message;
import dev.weir.domain.storage.Storage;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;

/** Compares the rate of storing with and without the index of devices' days, in alternating rounds on one store. */
final class DeviceIndexCost {
    private static final Duration DAY = Duration.ofDays(1);
    // In this order, neither side gains from a store that grows or warms up.
    private static final List<Boolean> WITH_INDEX = List.of(true, false, false, true, false, true, true, false);

    private DeviceIndexCost() {}

    /** It leaves the index incomplete. The store must have no reading from this day on. */
    static void measure(Site site, Storage storage, long firstDay) throws SQLException {
        double usual = share(site, storage, firstDay, 10_000, Duration.ofSeconds(10), 8);
        Report.target(usual >= 0.9, "at least 90% of the stored rate without the index");
        share(site, storage, firstDay + 1, 400, Duration.ofMinutes(15), 96);
        share(site, storage, firstDay + 1 + WITH_INDEX.size(), 10_000, DAY, 2);
    }

    /** Weir neither reads nor writes an index that lacks readings, and leaves it to housekeeping. */
    static void setIndexAside(Site site) throws SQLException {
        site.execute("UPDATE ledger SET indexed_to = -1");
    }

    static void useIndex(Site site) throws SQLException {
        site.execute("UPDATE ledger SET indexed_to = (SELECT last_position FROM feeds WHERE name = 'readings')");
    }

    private static double share(Site site, Storage storage, long firstDay, int devices, Duration interval, int turns)
            throws SQLException {
        LongFunction<Message> fleet = Readings.ofFleet(devices, interval, false);
        long perRound = (long) devices * turns;
        long next = DAY.multipliedBy(firstDay).dividedBy(interval) * devices;
        double withSeconds = 0;
        double withoutSeconds = 0;
        for (boolean withIndex : WITH_INDEX) {
            if (withIndex) {
                useIndex(site);
                withSeconds += Readings.store(storage, fleet, next, next + perRound);
            } else {
                setIndexAside(site);
                withoutSeconds += Readings.store(storage, fleet, next, next + perRound);
            }
            next += perRound;
        }
        double readings = perRound * WITH_INDEX.size() / 2.0;
        Report.line(
                "%,d devices, each once in %,d s: %,.0f stored a second with the index, %,.0f without (%.0f%%)",
                devices,
                interval.toSeconds(),
                readings / withSeconds,
                readings / withoutSeconds,
                100 * withoutSeconds / withSeconds);
        return withoutSeconds / withSeconds;
    }
}
