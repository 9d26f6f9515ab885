package dev.weir.application;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.SeriesPoint;
import dev.weir.domain.reading.SeriesStep;
import dev.weir.domain.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one device's history, as pages or as a series, without the readings that are erased and not yet swept. */
final class DeviceHistories {
    // A series names its steps in RFC 3339, whose years have four digits in any zone between these times.
    private static final long EARLIEST_MS =
            Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    private static final long LATEST_MS = Instant.parse("9999-12-31T00:00:00Z").toEpochMilli();

    private final Storage storage;

    DeviceHistories(Storage storage) {
        this.storage = storage;
    }

    List<Reading> page(HistoryQuery query, PageLimit limit) {
        // Erased readings are passed over by whole pages, however few the caller wants.
        List<Reading> found = Readings.withoutErased(
                storage,
                last -> last == null
                        ? storage.history().read(query, limit)
                        : storage.history().read(query.following(last), PageLimit.FULL));
        return found.subList(0, Math.min(found.size(), limit.items()));
    }

    List<SeriesPoint> series(HistoryQuery period, SeriesStep step, Function<byte[], @Nullable Number> field) {
        if (period.after() != null || period.descending()) {
            throw new IllegalArgumentException("a series has no pages, and its oldest step comes first");
        }
        DeviceId device = period.device();
        var bounded = new HistoryQuery(
                device, Math.max(period.firstMs(), EARLIEST_MS), Math.min(period.lastMs(), LATEST_MS), null);
        long firstMs = period.firstMs() == Long.MIN_VALUE ? firstTimeMs(bounded, Long.MAX_VALUE) : bounded.firstMs();
        long lastMs = period.lastMs() == Long.MAX_VALUE
                ? firstTimeMs(bounded.newestFirst(), Long.MIN_VALUE)
                : bounded.lastMs();
        if (firstMs > lastMs) {
            return List.of();
        }
        var series = new Series(step.startsMs(firstMs, lastMs));
        Erasure erasure = storage.erasures().pending().get(device);
        storage.history().scan(device, firstMs, lastMs, (place, payload) -> {
            if (erasure == null || !erasure.hides(place.position(), place.timeMs())) {
                series.add(place, field.apply(payload));
            }
        });
        return series.points();
    }

    private long firstTimeMs(HistoryQuery query, long ifNone) {
        List<Reading> first = page(query, PageLimit.of(1));
        return first.isEmpty() ? ifNone : first.get(0).historyCursor().timeMs();
    }
}
