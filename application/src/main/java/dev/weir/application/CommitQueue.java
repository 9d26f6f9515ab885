package dev.weir.application;

import dev.weir.domain.admission.LoadLimits;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * The frames that were let in and wait for their commit. Any thread may add to it and measure it; one takes from it.
 *
 * <p>Admission bounds it, but can let in too much before a commit has shown how slow the store is. So it also bounds the
 * wait: a device that is answered after it has given up sends again, and the store does the work twice.
 */
final class CommitQueue {

    private static final int GROUP_RECORD_BYTES = 4 * 1024 * 1024;
    // What a waiting frame costs in memory beside its records: the future, and the transport's place for the answer.
    private static final int OVERHEAD_BYTES = 256;

    private final TimeSource time;
    private final long turnNanos;
    private final Signal arrived;
    private final Function<Receipt.Busy.Cause, Receipt> busy;

    private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytesInFlight = new AtomicLong();
    private final AtomicLong messagesInFlight = new AtomicLong();
    private final CommitSpeed speed = new CommitSpeed();
    private volatile List<Waiting> committing = List.of();

    CommitQueue(TimeSource time, LoadLimits limits, Signal arrived, Function<Receipt.Busy.Cause, Receipt> busy) {
        this.time = time;
        // A frame waits for the commit that is under way, and then for its own.
        this.turnNanos = TimeUnit.MILLISECONDS.toNanos(limits.maxCommitDelayMs()) / 2;
        this.arrived = arrived;
        this.busy = busy;
    }

    /** Queues packed records. The future gets {@code accepted} once they are committed. */
    CompletableFuture<Receipt> submit(byte[] records, int messages, long receivedAtMs, Receipt accepted) {
        var waiting = new Waiting(
                records, messages, receivedAtMs, time.monotonicNanos(), accepted, new CompletableFuture<>());
        bytesInFlight.addAndGet(waiting.bytes());
        messagesInFlight.addAndGet(messages);
        queue.add(waiting);
        arrived.raise();
        return waiting.answer;
    }

    long bytesInFlight() {
        return bytesInFlight.get();
    }

    long messagesInFlight() {
        return messagesInFlight.get();
    }

    /** Returns how long the oldest message has waited or a new one would, whichever is more. */
    long delayMs() {
        List<Waiting> current = committing;
        Waiting oldest = current.isEmpty() ? queue.peek() : current.get(0);
        long waitedNanos = oldest == null ? 0 : time.monotonicNanos() - oldest.sinceNanos;
        return TimeUnit.NANOSECONDS.toMillis(Math.max(waitedNanos, speed.nanosFor(bytesInFlight.get())));
    }

    /** Takes the oldest frames, as many as the store can commit in one turn. */
    List<Waiting> takeGroup() {
        var group = new ArrayList<Waiting>();
        long mostBytes = speed.bytesWithin(turnNanos);
        long bytes = 0;
        int recordBytes = 0;
        Waiting next;
        while (bytes < mostBytes && recordBytes < GROUP_RECORD_BYTES && (next = queue.poll()) != null) {
            group.add(next);
            bytes += next.bytes();
            recordBytes += next.records.length;
        }
        committing = group;
        refuseOverdue();
        return group;
    }

    /** Acknowledges the group that was taken, whose commit took this long. */
    void committed(long nanos) {
        List<Waiting> group = committing;
        speed.observe(group.stream().mapToLong(Waiting::bytes).sum(), nanos);
        committing = List.of();
        group.forEach(waiting -> answer(waiting, waiting.accepted));
    }

    void abandon(Receipt.Busy.Cause why) {
        List<Waiting> unconfirmed = committing;
        committing = List.of();
        unconfirmed.forEach(waiting -> answer(waiting, busy.apply(why)));
        abandonQueued(why);
    }

    /** Leaves the commit under way to be answered by its outcome. */
    void abandonQueued(Receipt.Busy.Cause why) {
        for (Waiting waiting = queue.poll(); waiting != null; waiting = queue.poll()) {
            answer(waiting, busy.apply(why));
        }
    }

    /** A frame that has waited a whole turn and is still left behind would be acknowledged past the limit. */
    private void refuseOverdue() {
        long nowNanos = time.monotonicNanos();
        Waiting oldest;
        while ((oldest = queue.peek()) != null && nowNanos - oldest.sinceNanos > turnNanos) {
            if (queue.remove(oldest)) {
                answer(oldest, busy.apply(Receipt.Busy.Cause.OVERLOADED));
            }
        }
    }

    private void answer(Waiting waiting, Receipt receipt) {
        // Before the answer, or a sender that reacts at once would be counted against its own last frame.
        bytesInFlight.addAndGet(-waiting.bytes());
        messagesInFlight.addAndGet(-waiting.messages);
        waiting.answer.complete(receipt);
    }

    @SuppressWarnings("ArrayRecordComponent") // Equal only to itself, as its future is.
    record Waiting(
            byte[] records,
            int messages,
            long receivedAtMs,
            long sinceNanos,
            Receipt accepted,
            CompletableFuture<Receipt> answer) {

        long bytes() {
            return records.length + (long) OVERHEAD_BYTES;
        }
    }
}
