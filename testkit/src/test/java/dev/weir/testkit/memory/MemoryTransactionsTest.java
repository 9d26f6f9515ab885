package dev.weir.testkit.memory;

import dev.weir.domain.feed.Transactions;
import dev.weir.domain.storage.Storage;
import dev.weir.testkit.contract.ConsumersContract;
import dev.weir.testkit.contract.OutboxContract;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

class MemoryTransactionsTest implements OutboxContract<MemoryTransaction>, ConsumersContract<MemoryTransaction> {

    private final MemoryStorage storage = new MemoryStorage();
    private final List<String> written = new CopyOnWriteArrayList<>();

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public void reopen() {
        // The object is the data.
    }

    @Override
    public Transactions<MemoryTransaction> transactions() {
        return storage.transactions();
    }

    @Override
    public boolean hasConcurrentWriters() {
        return true;
    }

    @Override
    public MemoryTransaction begin() {
        return storage.begin();
    }

    @Override
    public void commit(MemoryTransaction transaction) {
        transaction.commit();
    }

    @Override
    public void rollBack(MemoryTransaction transaction) {
        // It is just dropped.
    }

    @Override
    public void write(MemoryTransaction transaction, String value) {
        transaction.onCommit(() -> written.add(value));
    }

    @Override
    public List<String> written() {
        return written;
    }
}
