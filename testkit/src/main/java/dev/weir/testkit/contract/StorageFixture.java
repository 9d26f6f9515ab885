package dev.weir.testkit.contract;

import dev.weir.domain.storage.Storage;

/** The store whose ports share transactions: deduplication, history, quarantine, erasures and feed publication. */
public interface StorageFixture extends Fixture {
    /** Returns the store as it is now open. Any thread may ask. */
    Storage storage();
}
