package dev.weir.testkit.memory;

import dev.weir.domain.storage.Storage;
import dev.weir.testkit.contract.StorageContract;

class MemoryStorageTest implements StorageContract {
    private final MemoryStorage storage = new MemoryStorage();

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public void reopen() {
        // The object is the data.
    }
}
