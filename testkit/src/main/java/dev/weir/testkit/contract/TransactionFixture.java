package dev.weir.testkit.contract;

import dev.weir.domain.feed.Transactions;
import java.util.List;

/**
 * A store under test, and a host that shares transactions with it.
 *
 * @param <T> what stands for a transaction
 */
public interface TransactionFixture<T> extends StorageFixture {

    Transactions<T> transactions();

    /** Tells whether one transaction can commit a write while another that has written is open. */
    boolean hasConcurrentWriters();

    /** Begins a transaction as a host would. */
    T begin();

    void commit(T transaction);

    void rollBack(T transaction);

    /** Writes the value to a table of the host's. */
    void write(T transaction, String value);

    /** Returns the committed values of that table, in any order. */
    List<String> written();
}
