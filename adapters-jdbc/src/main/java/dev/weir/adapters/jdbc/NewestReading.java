package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.LatestCandidate;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The reading that would be a device's latest without one period of its history. A wrong clock can put any number of
 * readings ahead of it, so it is searched for without a lock, and then {@linkplain #confirm confirmed} under one.
 *
 * @param found null if the device has no other reading
 * @param searchedTo the position of the last reading that had been stored at the search
 */
record NewestReading(HistoryQuery without, @Nullable LatestCandidate found, long searchedTo) {
    private static final PageLimit PAGE = new PageLimit(100, Integer.MAX_VALUE);
    private static final int LAST_NANO = 999_999;

    static NewestReading search(Transaction transaction, HistoryQuery without) throws SQLException {
        DeviceId device = without.device();
        Map<DeviceId, Erasure> erasures = JdbcErasures.markers(transaction, List.of(device));
        LatestCandidate best = null;
        if (without.lastMs() < Long.MAX_VALUE) {
            best = search(transaction, device, without.lastMs() + 1, Long.MAX_VALUE, erasures, null);
        }
        if (without.firstMs() > Long.MIN_VALUE) {
            best = search(transaction, device, Long.MIN_VALUE, without.firstMs() - 1, erasures, best);
        }
        return new NewestReading(without, best, ReadingWriter.lastPosition(transaction));
    }

    /** Goes back in time for as long as a reading there could outrank the best so far. */
    private static @Nullable LatestCandidate search(
            Transaction transaction,
            DeviceId device,
            long firstMs,
            long lastMs,
            Map<DeviceId, Erasure> erasures,
            @Nullable LatestCandidate bestSoFar)
            throws SQLException {
        LatestCandidate best = bestSoFar;
        HistoryCursor after = null;
        while (best == null || couldReplace(after == null ? lastMs : after.timeMs(), best)) {
            List<HistoryCursor> places =
                    HistoryPage.find(transaction, new HistoryQuery(device, firstMs, lastMs, after, true), PAGE);
            if (places.isEmpty()) {
                break;
            }
            List<Long> positions = places.stream().map(HistoryCursor::position).toList();
            best = best(best, JdbcLatest.candidates(transaction, READINGS.POSITION.in(positions)), erasures);
            after = places.get(places.size() - 1);
        }
        return best;
    }

    /** No reading ranks higher than its time, so this one is the most that the time allows. */
    private static boolean couldReplace(long timeMs, LatestCandidate held) {
        long never = Long.MAX_VALUE / 2;
        return new LatestCandidate(held.device(), never, new DeviceTime(timeMs, LAST_NANO), never, never)
                .replaces(held);
    }

    /**
     * Returns the result as it is now, with the readings that were stored since; or nothing if what was found has been
     * erased meanwhile. The ledger must be locked.
     */
    Optional<NewestReading> confirm(Transaction transaction) throws SQLException {
        DeviceId device = without.device();
        Map<DeviceId, Erasure> erasures = JdbcErasures.markers(transaction, List.of(device));
        if (found != null
                && best(null, JdbcLatest.candidates(transaction, READINGS.POSITION.eq(found.position())), erasures)
                        == null) {
            return Optional.empty();
        }
        Condition since = DSL.and(
                READINGS.POSITION.gt(searchedTo),
                READINGS.DEVICE.eq(device.value()),
                READINGS.READING_TIME.notBetween(without.firstMs(), without.lastMs()));
        LatestCandidate best = best(found, JdbcLatest.candidates(transaction, since), erasures);
        return Optional.of(new NewestReading(without, best, ReadingWriter.lastPosition(transaction)));
    }

    private static @Nullable LatestCandidate best(
            @Nullable LatestCandidate held, List<LatestCandidate> others, Map<DeviceId, Erasure> erasures) {
        return Stream.concat(Stream.ofNullable(held), others.stream())
                .filter(reading -> !JdbcLatest.isErased(reading, erasures))
                .sorted(Comparator.comparingLong(LatestCandidate::position))
                .reduce((earlier, later) -> later.replaces(earlier) ? later : earlier)
                .orElse(null);
    }
}
