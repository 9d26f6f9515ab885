package dev.weir.application;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All stored readings in the order of storing, whatever the retention of their feed. Calls block. */
public final class Readings {
    private final Storage storage;

    Readings(Storage storage) {
        this.storage = storage;
    }

    /** Returns the position of the reading that was stored last; 0 at first. */
    public long lastPosition() {
        return storage.feeds().describe(FeedName.READINGS).lastPosition();
    }

    /** Returns a page of the readings past the position. Only an empty list means that there are no more. */
    public List<Reading> after(long position) {
        return withoutErased(
                storage, last -> storage.history().after(last == null ? position : last.position(), PageLimit.FULL));
    }

    /**
     * Returns the first page that has a reading which is not erased, without those that are.
     *
     * @param pageAfter reads the page that follows a reading, or the first page for null
     */
    static List<Reading> withoutErased(Storage storage, Function<@Nullable Reading, List<Reading>> pageAfter) {
        Map<DeviceId, Erasure> pending = storage.erasures().pending();
        for (List<Reading> page = pageAfter.apply(null);
                !page.isEmpty();
                page = pageAfter.apply(page.get(page.size() - 1))) {
            List<Reading> kept = page.stream()
                    .filter(reading -> !Erasure.hides(pending, reading))
                    .toList();
            if (!kept.isEmpty()) {
                return kept;
            }
        }
        return List.of();
    }
}
