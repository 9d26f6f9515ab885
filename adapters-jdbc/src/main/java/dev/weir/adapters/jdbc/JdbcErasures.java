package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.ERASED_PERIODS;
import static dev.weir.adapters.jdbc.schema.Tables.ERASURES;
import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.reading.Erasure;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.staging.Watermark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

final class JdbcErasures implements Erasures {
    private static final int STEPS_TO_FINISH = 10;

    private final Database database;
    private final Timelines timelines;

    JdbcErasures(Database database, Timelines timelines) {
        this.database = database;
        this.timelines = timelines;
    }

    /** @param which a condition on the table of erasures */
    static Map<DeviceId, Erasure> markers(Transaction transaction, Condition which) {
        var markers = new HashMap<DeviceId, Erasure>();
        transaction
                .sql()
                .select(
                        ERASURES.DEVICE,
                        ERASURES.REQUESTED_AT,
                        ERASURES.LAST_BATCHES,
                        ERASURES.LAST_POSITION,
                        ERASURES.REGISTRY_REVISION,
                        ERASURES.SWEPT,
                        ERASED_PERIODS.FIRST_TIME,
                        ERASED_PERIODS.LAST_TIME,
                        ERASED_PERIODS.LAST_BATCHES,
                        ERASED_PERIODS.LAST_POSITION)
                .from(ERASURES.leftJoin(ERASED_PERIODS).on(ERASED_PERIODS.DEVICE.eq(ERASURES.DEVICE)))
                .where(which)
                .orderBy(ERASED_PERIODS.NUMBER)
                .fetch()
                .stream()
                .collect(Collectors.groupingBy(row -> DeviceId.of(row.value1())))
                .forEach((device, rows) -> {
                    var first = rows.get(0);
                    List<Erasure.Period> periods = rows.stream()
                            .filter(row -> row.value7() != null)
                            .map(row -> new Erasure.Period(
                                    row.value7(), row.value8(), watermark(row.value9()), row.value10()))
                            .toList();
                    Watermark staged = first.value3() == null ? null : watermark(first.value3());
                    markers.put(
                            device,
                            new Erasure(
                                    device,
                                    first.value2(),
                                    staged,
                                    first.value4(),
                                    first.value5(),
                                    first.value6(),
                                    periods));
                });
        return markers;
    }

    static Map<DeviceId, Erasure> markers(Transaction transaction, List<DeviceId> devices) {
        return markers(
                transaction,
                ERASURES.DEVICE.in(devices.stream().map(DeviceId::value).toList()));
    }

    private static @Nullable Erasure marker(Transaction transaction, DeviceId device) {
        return markers(transaction, of(device)).get(device);
    }

    private static Watermark watermark(byte[] column) {
        return Watermark.of(BatchIdColumn.read(column));
    }

    @Override
    public void begin(DeviceId device, Watermark staged, long registryRevision, long nowMs) {
        database.update(transaction -> {
            Ledger.lock(transaction);
            FeedRows.countErasure(transaction);
            long lastPosition = ReadingWriter.lastPosition(transaction);
            JdbcLatest.erase(transaction, timelines, device, lastPosition, nowMs);
            Erasure erasure = new Erasure(device, nowMs, staged, lastPosition, registryRevision, false)
                    .replacing(marker(transaction, device));
            transaction.sql().deleteFrom(ERASURES).where(of(device)).execute();
            insert(transaction, erasure, 0);
        });
    }

    @Override
    public void beginPeriod(DeviceId device, long firstMs, long lastMs, Watermark staged, long nowMs) {
        var period = new HistoryQuery(device, firstMs, lastMs, null);
        boolean begun = false;
        while (!begun) {
            NewestReading searched = database.read(transaction -> NewestReading.search(transaction, period));
            begun = database.write(transaction -> {
                Ledger.lock(transaction);
                FeedRows.countErasure(transaction);
                Optional<NewestReading> newest = searched.confirm(transaction);
                if (newest.isPresent()) {
                    addPeriod(transaction, period, staged, nowMs);
                    JdbcLatest.reconsider(transaction, timelines, newest.get(), nowMs);
                }
                return newest.isPresent();
            });
        }
    }

    private static void addPeriod(Transaction transaction, HistoryQuery period, Watermark staged, long nowMs) {
        DeviceId device = period.device();
        Erasure earlier = marker(transaction, device);
        if (earlier == null) {
            insert(transaction, Erasure.keepingDevice(device, nowMs), ErasureSweep.DONE);
        } else {
            setSwept(transaction, device, false);
        }
        transaction
                .sql()
                .insertInto(ERASED_PERIODS)
                .set(ERASED_PERIODS.DEVICE, device.value())
                .set(
                        ERASED_PERIODS.NUMBER,
                        earlier == null ? 0 : earlier.periods().size())
                .set(ERASED_PERIODS.FIRST_TIME, period.firstMs())
                .set(ERASED_PERIODS.LAST_TIME, period.lastMs())
                .set(ERASED_PERIODS.LAST_BATCHES, BatchIdColumn.of(staged.highestIds()))
                .set(ERASED_PERIODS.LAST_POSITION, ReadingWriter.lastPosition(transaction))
                .set(ERASED_PERIODS.LAST_QUARANTINED, Ledger.get(transaction, LEDGER.QUARANTINE_NUMBER))
                .set(ERASED_PERIODS.NEXT_BUCKET, 0L)
                .execute();
    }

    private static void insert(Transaction transaction, Erasure erasure, long nextBucket) {
        transaction
                .sql()
                .insertInto(ERASURES)
                .set(ERASURES.DEVICE, erasure.device().value())
                .set(ERASURES.REQUESTED_AT, erasure.requestedAtMs())
                .set(
                        ERASURES.LAST_BATCHES,
                        BatchIdColumn.of(requireNonNull(erasure.staged()).highestIds()))
                .set(ERASURES.LAST_POSITION, erasure.lastPosition())
                .set(ERASURES.LAST_QUARANTINED, Ledger.get(transaction, LEDGER.QUARANTINE_NUMBER))
                .set(ERASURES.REGISTRY_REVISION, erasure.registryRevision())
                .set(ERASURES.NEXT_BUCKET, nextBucket)
                .set(ERASURES.SWEPT, false)
                .execute();
    }

    @Override
    public Map<DeviceId, Erasure> pending() {
        return database.read(transaction -> markers(transaction, DSL.noCondition()));
    }

    @Override
    public void sweep(DeviceId device, Fence fence) {
        JdbcLeases.update(database, fence, transaction -> {
            Ledger.lock(transaction);
            sweep(transaction, device);
        });
    }

    /**
     * Deletes as much of the devices' data as fits a short transaction, and tells whether they are done. The ledger
     * must be locked.
     */
    static boolean finishSweeps(Transaction transaction, Set<DeviceId> devices) {
        int stepsLeft = STEPS_TO_FINISH;
        for (DeviceId device : devices) {
            while (!sweep(transaction, device)) {
                if (--stepsLeft == 0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Takes one step, and tells whether nothing is left to sweep. */
    private static boolean sweep(Transaction transaction, DeviceId device) {
        var marker = transaction
                .sql()
                .select(ERASURES.LAST_QUARANTINED, ERASURES.LAST_POSITION, ERASURES.NEXT_BUCKET)
                .from(ERASURES)
                .where(of(device), ERASURES.SWEPT.eq(false))
                .fetchOne();
        if (marker == null) {
            return true;
        }
        FeedRows.countErasure(transaction);
        long nextBucket = marker.value3();
        if (nextBucket == ErasureSweep.DONE) {
            sweepPeriod(transaction, device);
        } else {
            nextBucket = new ErasureSweep(HistoryQuery.all(device), marker.value2(), marker.value1(), nextBucket)
                    .step(transaction);
            transaction
                    .sql()
                    .update(ERASURES)
                    .set(ERASURES.NEXT_BUCKET, nextBucket)
                    .where(of(device))
                    .execute();
        }
        boolean done =
                nextBucket == ErasureSweep.DONE && !transaction.sql().fetchExists(ERASED_PERIODS, unswept(device));
        if (done) {
            setSwept(transaction, device, true);
        }
        return done;
    }

    private static void sweepPeriod(Transaction transaction, DeviceId device) {
        for (var row : transaction
                .sql()
                .selectFrom(ERASED_PERIODS)
                .where(unswept(device))
                .orderBy(ERASED_PERIODS.NUMBER)
                .limit(1)
                .fetch()) {
            var sweep = new ErasureSweep(
                    new HistoryQuery(
                            device, row.get(ERASED_PERIODS.FIRST_TIME), row.get(ERASED_PERIODS.LAST_TIME), null),
                    row.get(ERASED_PERIODS.LAST_POSITION),
                    row.get(ERASED_PERIODS.LAST_QUARANTINED),
                    row.get(ERASED_PERIODS.NEXT_BUCKET));
            transaction
                    .sql()
                    .update(ERASED_PERIODS)
                    .set(ERASED_PERIODS.NEXT_BUCKET, sweep.step(transaction))
                    .where(periodsOf(device), ERASED_PERIODS.NUMBER.eq(row.get(ERASED_PERIODS.NUMBER)))
                    .execute();
        }
    }

    private static void setSwept(Transaction transaction, DeviceId device, boolean swept) {
        transaction
                .sql()
                .update(ERASURES)
                .set(ERASURES.SWEPT, swept)
                .where(of(device))
                .execute();
    }

    @Override
    public void end(Erasure erasure, Fence fence) {
        DeviceId device = erasure.device();
        JdbcLeases.update(database, fence, transaction -> {
            Ledger.lock(transaction);
            if (erasure.afterSweep().equals(marker(transaction, device))) {
                transaction.sql().deleteFrom(ERASURES).where(of(device)).execute();
                transaction
                        .sql()
                        .deleteFrom(ERASED_PERIODS)
                        .where(periodsOf(device))
                        .execute();
            }
        });
    }

    private static Condition of(DeviceId device) {
        return ERASURES.DEVICE.eq(device.value());
    }

    private static Condition periodsOf(DeviceId device) {
        return ERASED_PERIODS.DEVICE.eq(device.value());
    }

    private static Condition unswept(DeviceId device) {
        return periodsOf(device).and(ERASED_PERIODS.NEXT_BUCKET.ne(ErasureSweep.DONE));
    }
}
