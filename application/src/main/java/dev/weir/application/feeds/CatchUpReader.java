package dev.weir.application.feeds;

import dev.weir.application.task.Signal;
import dev.weir.application.task.Task;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;

/** Reads for named consumers. While one that is far behind handles a page, this task reads its next. */
public final class CatchUpReader implements Task {

    private static final int MAX_QUEUED = 4;

    private final ReadAhead ahead;
    private final Signal queued;
    private final Queue<Runnable> reads = new ArrayBlockingQueue<>(MAX_QUEUED);

    public CatchUpReader(ReadAhead ahead, Signal queued) {
        this.ahead = ahead;
        this.queued = queued;
    }

    /** Does what {@link FeedReader#step} does. */
    public Page read(FeedQuery query) {
        return ahead.step(query, read -> {
            if (!reads.offer(read)) {
                throw new RejectedExecutionException("enough pages are being read ahead");
            }
            queued.raise();
        });
    }

    @Override
    public int step() {
        Runnable read = reads.poll();
        if (read == null) {
            return 0;
        }
        read.run();
        return 1;
    }
}
