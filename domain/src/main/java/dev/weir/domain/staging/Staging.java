package dev.weir.domain.staging;

import dev.weir.domain.failure.StorageException;
import java.util.Collection;
import java.util.List;

/**
 * The port that keeps messages safe from their acknowledgement until they are settled.
 *
 * <p><b>Atomicity.</b> An append is all or nothing. Appends may commit in another order than that of their ids, so an
 * adapter must not look for work only above the last id that it saw.
 *
 * <p><b>Durability.</b> An append or a release that returned is flushed, and survives a power cut. Acknowledgements
 * rest on the first; on the second rests that no batch is counted twice.
 *
 * <p><b>Threading.</b> Any thread, and several processes, may call at once. Calls block.
 *
 * <p><b>Failures.</b> After a {@link StorageException} a write may or may not have been committed. The core never
 * appends the same id again, and repeats a release until it returns.
 */
public interface Staging {

    void append(List<StagedBatch> batches);

    /**
     * Returns batches in id order from the lowest, and leaves them staged. It stops once either limit is reached, and
     * may stop sooner, but returns at least one batch if any is staged.
     */
    List<StagedBatch> oldest(int maxMessages, int maxBytes);

    /** Removes the batches. Ids that are not staged are ignored. */
    void release(Collection<BatchId> ids);

    Backlog backlog();
}
