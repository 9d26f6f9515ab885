/**
 * What each storage port promises, as JUnit 5 tests. To check an adapter, write a test class that implements the port's
 * contract, or {@link dev.weir.testkit.contract.StorageContract} for all of them, and gives each test an empty store:
 *
 * <pre>{@code
 * class FileStagingTest implements StagingContract {
 *     private @TempDir Path folder;
 *     private FileStaging staging;
 *
 *     @BeforeEach void open() { staging = new FileStaging(folder); }
 *     @AfterEach void close() { staging.close(); }
 *
 *     public Staging staging() { return staging; }
 *     public void reopen() { close(); open(); }
 * }
 * }</pre>
 */
@NullMarked
package dev.weir.testkit.contract;

import org.jspecify.annotations.NullMarked;
