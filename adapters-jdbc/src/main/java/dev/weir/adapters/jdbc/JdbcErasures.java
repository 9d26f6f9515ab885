package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.ERASURES;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.erasure.Erasures;
import dev.weir.domain.latest.Rank;
import dev.weir.domain.tally.Tally;
import java.util.List;
import org.jooq.Condition;
import org.jooq.impl.DSL;

final class JdbcErasures implements Erasures {
    private static final int STEP_READINGS = 1000;

    private final Database database;

    JdbcErasures(Database database) {
        this.database = database;
    }

    static List<Erasure> markers(Transaction transaction, Condition which) {
        return transaction
                .sql()
                .select(ERASURES.DEVICE, ERASURES.REQUESTED_AT, ERASURES.SWEPT)
                .from(ERASURES)
                .where(which)
                .orderBy(ERASURES.REQUESTED_AT, ERASURES.DEVICE)
                .fetch(row -> new Erasure(DeviceId.of(row.value1()), row.value2(), row.value3()));
    }

    @Override
    public void begin(DeviceId device, long requestedAtMs) {
        database.update(transaction -> {
            Ledger.supersede(transaction);
            FeedRows.countErasure(transaction);
            long lastPosition = ReadingWriter.lastPosition(transaction);
            JdbcLatest.erase(transaction, device, Rank.ofErasure(lastPosition), requestedAtMs);
            transaction.sql().deleteFrom(ERASURES).where(of(device)).execute();
            transaction
                    .sql()
                    .insertInto(ERASURES)
                    .set(ERASURES.DEVICE, device.value())
                    .set(ERASURES.REQUESTED_AT, requestedAtMs)
                    .set(ERASURES.LAST_POSITION, lastPosition)
                    .set(ERASURES.NEXT_BUCKET, 0L)
                    .set(ERASURES.SWEPT, false)
                    .execute();
        });
    }

    @Override
    public List<Erasure> pending() {
        return database.read(transaction -> markers(transaction, DSL.noCondition()));
    }

    @Override
    public void sweep(DeviceId device) {
        database.update(transaction -> {
            Ledger.lock(transaction);
            FeedRows.countErasure(transaction);
            var marker = transaction
                    .sql()
                    .select(ERASURES.REQUESTED_AT, ERASURES.LAST_POSITION, ERASURES.NEXT_BUCKET)
                    .from(ERASURES)
                    .where(of(device), ERASURES.SWEPT.eq(false))
                    .fetchOne();
            if (marker == null) {
                return;
            }
            List<Long> buckets = TimeBuckets.inUse(transaction, marker.value3(), Long.MAX_VALUE);
            int stored = buckets.isEmpty() ? 0 : deleteReadings(transaction, device, buckets, marker.value2());
            int quarantined = JdbcQuarantine.deleteSome(transaction, device, marker.value1());
            Ledger.add(transaction, new Tally(-stored, 0, -quarantined, stored + quarantined, 0));
            if (buckets.isEmpty() && quarantined == 0) {
                transaction
                        .sql()
                        .update(ERASURES)
                        .set(ERASURES.SWEPT, true)
                        .where(of(device))
                        .execute();
            }
        });
    }

    /** Deletes some of the device's readings in the buckets, and notes where to go on. */
    private static int deleteReadings(Transaction transaction, DeviceId device, List<Long> buckets, long lastPosition) {
        var found = transaction
                .sql()
                .select(READINGS.POSITION, READINGS.TIME_BUCKET)
                .from(TimeBuckets.readingsByBucket(transaction))
                .where(READINGS.TIME_BUCKET.in(buckets), READINGS.DEVICE.eq(device.value()))
                .and(READINGS.POSITION.le(lastPosition))
                .orderBy(READINGS.TIME_BUCKET)
                .limit(STEP_READINGS)
                .fetch();
        ReadingRows.delete(transaction, found.getValues(READINGS.POSITION));
        long nextBucket = found.size() == STEP_READINGS
                ? found.get(STEP_READINGS - 1).value2()
                : buckets.get(buckets.size() - 1) + 1;
        transaction
                .sql()
                .update(ERASURES)
                .set(ERASURES.NEXT_BUCKET, nextBucket)
                .where(of(device))
                .execute();
        return found.size();
    }

    @Override
    public void end(Erasure erasure) {
        Condition same = of(erasure.device())
                .and(ERASURES.REQUESTED_AT.eq(erasure.requestedAtMs()))
                .and(ERASURES.SWEPT.eq(true));
        database.update(transaction -> {
            Ledger.lock(transaction);
            if (transaction.sql().fetchExists(ERASURES, same)) {
                transaction.sql().deleteFrom(ERASURES).where(same).execute();
                Ledger.supersede(transaction);
            }
        });
    }

    private static Condition of(DeviceId device) {
        return ERASURES.DEVICE.eq(device.value());
    }
}
