package dev.weir.testkit.contract;

/** A store under test. It is empty when each test begins. */
public interface Fixture {
    /**
     * Closes the store and opens it again on the same data, as a restart would. The test then asks for its ports anew.
     */
    void reopen();
}
