package dev.weir.application;

import dev.weir.application.feeds.Tails;
import dev.weir.application.task.Signal;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.monitoring.ActivityTracker;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.SeriesPoint;
import dev.weir.domain.reading.SeriesStep;
import dev.weir.domain.staging.Watermark;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Managing devices and reading their history. Calls block, and throw {@link StorageException} if storage fails. */
public final class Devices {

    /** Each settlement reads the markers of all pending erasures. */
    public static final int MAX_PENDING_ERASURES = 10_000;

    /** Each reading of a device is checked against those of its periods that are being deleted. */
    public static final int MAX_PENDING_PERIODS = 1000;

    private static final int MAX_AT_ONCE = 100_000;

    private final Storage storage;
    private final DeviceHistories histories;
    private final TimeSource time;
    private final Signal erasureBegun;
    private final Tails tails;
    private final ActivityTracker activity;

    Devices(Storage storage, TimeSource time, Signal erasureBegun, Tails tails, ActivityTracker activity) {
        this.storage = storage;
        this.histories = new DeviceHistories(storage);
        this.time = time;
        this.erasureBegun = erasureBegun;
        this.tails = tails;
        this.activity = activity;
    }

    /** Registers the device without a secret, unless it is registered already. */
    public Device register(DeviceId id) {
        return save(id, UnaryOperator.identity()).device();
    }

    /**
     * Registers or changes the device, as in {@code save(id, device -> device.withSecret(secret))}. The change applies
     * to the device's next frame on this node, also on an open connection.
     */
    public DeviceRegistry.Saved save(DeviceId id, UnaryOperator<Device> change) {
        DeviceRegistry.Saved saved = storage.registry().save(id, change, time.wallMs());
        tails.changed(FeedName.DEVICES);
        return saved;
    }

    /** Changes the device as {@link #save} does, but only if it is registered. Returns nothing if it is not. */
    public Optional<Device> change(DeviceId id, UnaryOperator<Device> change) {
        while (true) {
            long revision = storage.registry().lastRevision();
            Device before = find(id).orElse(null);
            if (before == null) {
                return Optional.empty();
            }
            Device after = Device.changed(id, before, change, 0);
            if (after.equals(before)
                    || storage.registry().saveUnlessChanged(List.of(after), revision, time.wallMs()) > 0) {
                tails.changed(FeedName.DEVICES);
                return Optional.of(after);
            }
        }
    }

    /** Registers, without a secret, those that are not registered, and returns all of them, as {@link #findAll} does. */
    public Map<DeviceId, Device> registerAll(Set<DeviceId> ids) {
        Map<DeviceId, Device> known = findAll(ids);
        if (known.size() == ids.size()) {
            return known;
        }
        long nowMs = time.wallMs();
        List<Device> newcomers = ids.stream()
                .filter(id -> !known.containsKey(id))
                .sorted()
                .map(id -> Device.plain(id, nowMs))
                .toList();
        storage.registry().registerAbsent(newcomers, nowMs);
        tails.changed(FeedName.DEVICES);
        return storage.registry().findAll(ids);
    }

    public Optional<Device> find(DeviceId id) {
        return Optional.ofNullable(findAll(Set.of(id)).get(id));
    }

    /**
     * Returns those that are registered.
     *
     * @throws IllegalArgumentException for more than 100,000 ids
     */
    public Map<DeviceId, Device> findAll(Set<DeviceId> ids) {
        if (ids.size() > MAX_AT_ONCE) {
            throw new IllegalArgumentException(ids.size() + " devices at once are over the limit of " + MAX_AT_ONCE);
        }
        storage.registry().refresh();
        return storage.registry().findAll(ids);
    }

    /** Returns 1 to 1,000 devices in id order, from the first or from the one that follows {@code after}. */
    public List<Device> list(@Nullable DeviceId after, int limit) {
        return storage.registry().list(after, PageLimit.of(limit).items());
    }

    /** Returns up to {@code limit} devices that have the text in their id or name, looking at 20,000 at most. */
    public DeviceSearch search(String text, @Nullable DeviceId after, int limit) {
        return DeviceSearch.run(this, text, null, after, PageLimit.of(limit).items());
    }

    /**
     * Searches as {@link #search} does, among the devices whose newest reading was received more than {@code silentFor}
     * ago. That is their entry in the latest feed, so a restart forgets none. A device without one is not among them.
     * Nor is one that this node has heard from within that time.
     *
     * @throws IllegalArgumentException if {@code silentFor} is negative
     */
    public DeviceSearch searchSilent(Duration silentFor, String text, @Nullable DeviceId after, int limit) {
        if (silentFor.isNegative()) {
            throw new IllegalArgumentException("a device cannot be silent for a negative time: " + silentFor);
        }
        long nowMs = time.wallMs();
        Function<List<DeviceId>, Map<DeviceId, Long>> silentAmong =
                ids -> storage.history().latestReceivedAtMs(ids).entrySet().stream()
                        .filter(last ->
                                Duration.ofMillis(nowMs - last.getValue()).compareTo(silentFor) > 0)
                        .filter(last -> !wasHeard(last.getKey(), nowMs, silentFor))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return DeviceSearch.run(
                this, text, silentAmong, after, PageLimit.of(limit).items());
    }

    /** A device whose clock was reset goes on sending, though none of its readings is its newest. */
    private boolean wasHeard(DeviceId id, long nowMs, Duration within) {
        return activity.of(id, nowMs)
                .filter(seen -> Duration.ofMillis(nowMs - seen.lastSeenAtMs()).compareTo(within) <= 0)
                .isPresent();
    }

    /** Returns 1 to 1,000 readings by device time. Only an empty list means that there are no more. */
    public List<Reading> history(HistoryQuery query, int limit) {
        return histories.page(query, PageLimit.of(limit));
    }

    /**
     * Returns a point for each step of the period that has numbers, oldest first. It reads each reading of the period,
     * and holds only the points. An open end of the period, as in {@link HistoryQuery#all}, stands for the device's first
     * or last reading.
     *
     * @param field gives a payload's number, or null to leave it out. A number that is not finite is left out too
     * @throws IllegalArgumentException at once, for a period of more than {@value SeriesStep#MAX_STEPS} steps
     */
    public List<SeriesPoint> series(HistoryQuery period, SeriesStep step, Function<byte[], @Nullable Number> field) {
        return histories.series(period, step, field);
    }

    /**
     * Deletes the device's messages of a period, with both of its ends: those that have been acknowledged, whether they
     * are staged, stored or quarantined. History, series and the feeds are without them when this returns, and their rows
     * go in the background, as those of an {@linkplain #erase erasure} do. A later resend is stored as a new reading.
     *
     * @throws StorageException also while {@value #MAX_PENDING_PERIODS} periods or {@value #MAX_PENDING_ERASURES}
     *     erasures are pending: try again later
     */
    public void deleteReadings(DeviceId id, long firstMs, long lastMs) {
        if (firstMs > lastMs) {
            throw new IllegalArgumentException("the period ends before it starts");
        }
        requireRoomForErasure();
        Collection<Erasure> pending = storage.erasures().pending().values();
        if (pending.stream().mapToInt(erasure -> erasure.periods().size()).sum() >= MAX_PENDING_PERIODS) {
            throw new StorageException(MAX_PENDING_PERIODS + " periods are being deleted, which is the limit");
        }
        Watermark staged = Watermark.of(storage.staging().boundaries());
        storage.erasures().beginPeriod(id, firstMs, lastMs, staged, time.wallMs());
        erasureBegun.raise();
        tails.forget(FeedName::isBuiltIn);
    }

    /**
     * Removes the device at once, and in the background all of its messages that have been acknowledged. A node that
     * settles does that, and resumes after a crash. The device need not be registered.
     *
     * @throws StorageException also while {@value #MAX_PENDING_ERASURES} erasures are pending: try again later
     */
    public void erase(DeviceId id) {
        requireRoomForErasure();
        Watermark staged = Watermark.of(storage.staging().boundaries());
        storage.erasures().begin(id, staged, storage.registry().lastRevision(), time.wallMs());
        // After the marker, so that a settler sees one or the other, and does not register the device again.
        storage.registry().remove(id, Long.MAX_VALUE, time.wallMs());
        erasureBegun.raise();
        tails.forget(FeedName::isBuiltIn);
        activity.forget(id);
    }

    /** Returns how many devices have an unfinished erasure or deletion. Its data is no longer served, but may still be in the store's files. */
    public int pendingErasures() {
        return storage.housekeeping().pendingErasures();
    }

    private void requireRoomForErasure() {
        if (pendingErasures() >= MAX_PENDING_ERASURES) {
            throw new StorageException(MAX_PENDING_ERASURES + " erasures are pending, which is the limit");
        }
    }
}
