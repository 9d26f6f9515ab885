package dev.weir.application.receive;

import dev.weir.application.monitor.Gauges;
import dev.weir.application.monitor.Meters;
import dev.weir.application.receive.CommitQueue.Waiting;
import dev.weir.application.task.Pause;
import dev.weir.application.task.Signal;
import dev.weir.application.task.Task;
import dev.weir.domain.monitoring.Step;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.staging.BatchFormat;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.staging.Staging;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Group commit: whatever arrived during one commit is packed into a few batches and forms the next commit. */
public final class StagingWriter implements Task {

    private static final int BATCH_MESSAGES = 1000;
    private static final int BATCH_BYTES = 96 * 1024;

    private final CommitQueue queue;
    private final Staging staging;
    private final TimeSource time;
    private final Gauges gauges;
    private final Meters meters;
    private final Signal staged;
    private final BatchIds ids;

    private boolean lastCommitFailed;

    public StagingWriter(
            CommitQueue queue,
            Staging staging,
            TimeSource time,
            Gauges gauges,
            Meters meters,
            Signal staged,
            long writerId) {
        this.queue = queue;
        this.staging = staging;
        this.time = time;
        this.gauges = gauges;
        this.meters = meters;
        this.staged = staged;
        this.ids = new BatchIds(writerId);
    }

    @Override
    public int step() {
        List<Waiting> group = queue.takeGroup();
        if (group.isEmpty()) {
            if (lastCommitFailed) {
                probe();
                lastCommitFailed = false;
            }
            return 0;
        }
        lastCommitFailed = true;
        int messages = group.stream().mapToInt(Waiting::messages).sum();
        long startNanos = time.monotonicNanos();
        meters.time(Step.STAGE, messages, () -> staging.append(batches(group)));
        lastCommitFailed = false;

        gauges.staged(messages);
        queue.committed(time.monotonicNanos() - startNanos);
        staged.raise();
        return messages;
    }

    @Override
    public void rest(Pause pause) {
        CommitDelay.await(queue::messagesInFlight, pause);
    }

    /**
     * A node that is reported unhealthy gets no traffic, so it must probe storage itself to recover. That takes a
     * write, since a full disk can still be read. An empty batch that a crash leaves behind settles like any other.
     */
    private void probe() {
        var empty = new StagedBatch(ids.next(time.wallMs()), 0, time.wallMs(), new byte[0]);
        staging.append(List.of(empty));
        staging.release(List.of(empty.id()));
    }

    @Override
    public void abandon(Receipt.Busy.Cause why) {
        queue.abandon(why);
    }

    private List<StagedBatch> batches(List<Waiting> group) {
        var batches = new ArrayList<StagedBatch>();
        var parts = new ArrayList<byte[]>();
        int messages = 0;
        int bytes = 0;
        long oldestMs = Long.MAX_VALUE;
        for (Iterator<Waiting> rest = group.iterator(); rest.hasNext(); ) {
            Waiting waiting = rest.next();
            parts.add(waiting.records());
            messages += waiting.messages();
            bytes += waiting.records().length;
            oldestMs = Math.min(oldestMs, waiting.receivedAtMs());
            if (messages >= BATCH_MESSAGES || bytes >= BATCH_BYTES || !rest.hasNext()) {
                batches.add(new StagedBatch(ids.next(time.wallMs()), messages, oldestMs, BatchFormat.join(parts)));
                parts.clear();
                messages = 0;
                bytes = 0;
                oldestMs = Long.MAX_VALUE;
            }
        }
        return batches;
    }
}
