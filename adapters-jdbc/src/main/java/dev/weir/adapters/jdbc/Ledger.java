package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;

import dev.weir.domain.staging.BatchId;
import dev.weir.domain.tally.Tally;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jooq.Field;

/** The one row that holds the totals and the checkpoint. Its lock puts all changes to readings in one order. */
final class Ledger {
    private static final int BATCH_ID_BYTES = 16;

    private Ledger() {}

    static void lock(Transaction transaction) {
        transaction.sql().update(LEDGER).set(LEDGER.VERSION, LEDGER.VERSION).execute();
    }

    static long version(Transaction transaction) {
        return transaction
                .sql()
                .select(LEDGER.VERSION)
                .from(LEDGER)
                .fetchSingle()
                .value1();
    }

    /** Makes each settlement that is being prepared start again. It takes the lock. */
    static void supersede(Transaction transaction) {
        transaction
                .sql()
                .update(LEDGER)
                .set(LEDGER.VERSION, LEDGER.VERSION.plus(1))
                .execute();
    }

    static Set<BatchId> settledBatches(Transaction transaction) {
        byte[] joined = transaction
                .sql()
                .select(LEDGER.SETTLED_BATCHES)
                .from(LEDGER)
                .fetchSingle()
                .value1();
        var ids = new HashSet<BatchId>();
        for (int from = 0; from < joined.length; from += BATCH_ID_BYTES) {
            ids.add(BatchId.fromBytes(Arrays.copyOfRange(joined, from, from + BATCH_ID_BYTES)));
        }
        return ids;
    }

    /** Records a settlement, which supersedes the checkpoint. */
    static void settle(Transaction transaction, Set<BatchId> batches, Tally change) {
        ByteBuffer joined = ByteBuffer.allocate(batches.size() * BATCH_ID_BYTES);
        batches.forEach(id -> joined.put(id.toBytes()));
        transaction
                .sql()
                .update(LEDGER)
                .set(LEDGER.VERSION, LEDGER.VERSION.plus(1))
                .set(LEDGER.SETTLED_BATCHES, joined.array())
                .set(totalsPlus(change))
                .execute();
    }

    static void add(Transaction transaction, Tally change) {
        transaction.sql().update(LEDGER).set(totalsPlus(change)).execute();
    }

    private static Map<Field<Long>, Field<Long>> totalsPlus(Tally change) {
        return Map.of(
                LEDGER.STORED, LEDGER.STORED.plus(change.stored()),
                LEDGER.DUPLICATES, LEDGER.DUPLICATES.plus(change.duplicates()),
                LEDGER.QUARANTINED, LEDGER.QUARANTINED.plus(change.quarantined()),
                LEDGER.ERASED, LEDGER.ERASED.plus(change.erased()),
                LEDGER.DROPPED, LEDGER.DROPPED.plus(change.dropped()));
    }

    static Tally totals(Transaction transaction) {
        var row = transaction
                .sql()
                .select(LEDGER.STORED, LEDGER.DUPLICATES, LEDGER.QUARANTINED, LEDGER.ERASED, LEDGER.DROPPED)
                .from(LEDGER)
                .fetchSingle();
        return new Tally(row.value1(), row.value2(), row.value3(), row.value4(), row.value5());
    }

    /** Reserves numbers for quarantined messages, and returns the first. */
    static long takeQuarantineNumbers(Transaction transaction, int count) {
        long last = transaction
                .sql()
                .select(LEDGER.QUARANTINE_NUMBER)
                .from(LEDGER)
                .fetchSingle()
                .value1();
        transaction
                .sql()
                .update(LEDGER)
                .set(LEDGER.QUARANTINE_NUMBER, last + count)
                .execute();
        return last + 1;
    }
}
