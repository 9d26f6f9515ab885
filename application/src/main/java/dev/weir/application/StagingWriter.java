package dev.weir.application;

import dev.weir.domain.monitoring.Step;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.staging.Staging;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Group commit: whatever arrived during one commit is packed into a few batches and becomes the next. */
final class StagingWriter implements Task {

    private static final int BATCH_MESSAGES = 1000;
    private static final int BATCH_BYTES = 96 * 1024;
    private static final int COMMIT_BYTES = 4 * 1024 * 1024;
    // What a waiting frame costs in memory beside its records: the future, and the transport's place for the answer.
    private static final int OVERHEAD_BYTES = 256;
    // A small commit takes as long as a flush, and says little about how fast a large one would go.
    private static final int LEAST_TELLING_BYTES = 512 * 1024;

    private final Staging staging;
    private final TimeSource time;
    private final Gauges gauges;
    private final Meters meters;
    private final Signal arrived;
    private final Signal staged;
    private final Function<Receipt.Busy.Cause, Receipt> busy;
    private final long writerId;

    private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytesInFlight = new AtomicLong();
    private final AtomicLong messagesInFlight = new AtomicLong();
    private volatile List<Waiting> committing = List.of();
    private volatile double nanosPerByte;
    private boolean lastCommitFailed;
    private long lastSequence;

    StagingWriter(
            Staging staging,
            TimeSource time,
            Gauges gauges,
            Meters meters,
            Signal arrived,
            Signal staged,
            Function<Receipt.Busy.Cause, Receipt> busy,
            long writerId) {
        this.staging = staging;
        this.time = time;
        this.gauges = gauges;
        this.meters = meters;
        this.arrived = arrived;
        this.staged = staged;
        this.busy = busy;
        this.writerId = writerId;
    }

    /** Queues packed records. The future gets {@code accepted} once they are committed. Admission bounds the queue. */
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
    long commitDelayMs() {
        List<Waiting> current = committing;
        Waiting oldest = current.isEmpty() ? queue.peek() : current.get(0);
        long waitedNanos = oldest == null ? 0 : time.monotonicNanos() - oldest.sinceNanos;
        return TimeUnit.NANOSECONDS.toMillis(Math.max(waitedNanos, (long) (nanosPerByte * bytesInFlight.get())));
    }

    @Override
    public int step() {
        List<Waiting> group = nextGroup();
        if (group.isEmpty()) {
            if (lastCommitFailed) {
                probe();
                lastCommitFailed = false;
            }
            return 0;
        }
        committing = group;
        lastCommitFailed = true;
        int messages = group.stream().mapToInt(Waiting::messages).sum();
        long startNanos = time.monotonicNanos();
        meters.time(Step.STAGE, messages, () -> staging.append(batches(group)));
        lastCommitFailed = false;

        long bytes = group.stream().mapToLong(Waiting::bytes).sum();
        nanosPerByte = (double) (time.monotonicNanos() - startNanos) / Math.max(bytes, LEAST_TELLING_BYTES);
        gauges.staged(messages);
        committing = List.of();
        group.forEach(waiting -> answer(waiting, waiting.accepted));
        staged.raise();
        return messages;
    }

    /**
     * A node that is reported unhealthy gets no traffic, so it has to find out by itself that all is well. That takes a
     * write, since a full disk can still be read. An empty batch that a crash leaves behind settles like any other.
     */
    private void probe() {
        var empty = new StagedBatch(nextId(), 0, time.wallMs(), new byte[0]);
        staging.append(List.of(empty));
        staging.release(List.of(empty.id()));
    }

    @Override
    public void abandon(Receipt.Busy.Cause why) {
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

    private void answer(Waiting waiting, Receipt receipt) {
        // Before the answer, or a sender that reacts at once would be counted against its own last frame.
        bytesInFlight.addAndGet(-waiting.bytes());
        messagesInFlight.addAndGet(-waiting.messages);
        waiting.answer.complete(receipt);
    }

    private List<Waiting> nextGroup() {
        var group = new ArrayList<Waiting>();
        int bytes = 0;
        Waiting next;
        while (bytes < COMMIT_BYTES && (next = queue.poll()) != null) {
            group.add(next);
            bytes += next.records.length;
        }
        return group;
    }

    private List<StagedBatch> batches(List<Waiting> group) {
        var batches = new ArrayList<StagedBatch>();
        var parts = new ArrayList<byte[]>();
        int messages = 0;
        int bytes = 0;
        long oldestMs = Long.MAX_VALUE;
        for (Iterator<Waiting> rest = group.iterator(); rest.hasNext(); ) {
            Waiting waiting = rest.next();
            parts.add(waiting.records);
            messages += waiting.messages;
            bytes += waiting.records.length;
            oldestMs = Math.min(oldestMs, waiting.receivedAtMs);
            if (messages >= BATCH_MESSAGES || bytes >= BATCH_BYTES || !rest.hasNext()) {
                batches.add(new StagedBatch(nextId(), messages, oldestMs, BatchFormat.join(parts)));
                parts.clear();
                messages = 0;
                bytes = 0;
                oldestMs = Long.MAX_VALUE;
            }
        }
        return batches;
    }

    private BatchId nextId() {
        lastSequence = Math.max(lastSequence + 1, time.wallMs() << 16);
        return new BatchId(lastSequence, writerId);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Waiting(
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
