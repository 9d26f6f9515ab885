package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;

import dev.weir.domain.reading.Checkpoint;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.BatchId;
import java.util.Map;
import java.util.Set;
import org.jooq.Field;

/** The one row that holds the totals and the checkpoint. Its lock serialises all changes to readings. */
final class Ledger {

    private Ledger() {}

    static void lock(Transaction transaction) {
        transaction.sql().update(LEDGER).set(LEDGER.VERSION, LEDGER.VERSION).execute();
    }

    static <T> T get(Transaction transaction, Field<T> column) {
        return transaction.sql().select(column).from(LEDGER).fetchSingle().value1();
    }

    static void add(Transaction transaction, Field<Long> column, long amount) {
        transaction.sql().update(LEDGER).set(column, column.plus(amount)).execute();
    }

    static Checkpoint checkpoint(Transaction transaction) {
        return transaction
                .sql()
                .select(LEDGER.VERSION, LEDGER.SETTLED_BATCHES)
                .from(LEDGER)
                .fetchSingle(row -> new Checkpoint(row.value1(), BatchIdColumn.read(row.value2())));
    }

    /** Records a settlement, which supersedes the checkpoint. */
    static void settle(Transaction transaction, Set<BatchId> batches, Tally change) {
        transaction
                .sql()
                .update(LEDGER)
                .set(LEDGER.VERSION, LEDGER.VERSION.plus(1))
                .set(LEDGER.SETTLED_BATCHES, BatchIdColumn.of(batches))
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
}
