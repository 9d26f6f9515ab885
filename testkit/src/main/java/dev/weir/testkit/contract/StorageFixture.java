package dev.weir.testkit.contract;

import dev.weir.domain.storage.Storage;

/** The store whose ports share transactions: all but staging and the registry. */
public interface StorageFixture extends Fixture {
    /** Returns the store as it is now open. Any thread may ask. */
    Storage storage();
}
