package dev.weir.adapters.zmq;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/** Flushes outboxes once all sockets that were ready have been read, so that one write carries many messages. */
final class Flusher {
    private final Queue<Outbox> waiting = new ArrayDeque<>();
    private final Executor thread;
    private final long maxWaitingBytes;
    private long waitingBytes;
    private boolean scheduled;

    Flusher(Executor thread, long maxWaitingBytes) {
        this.thread = thread;
        this.maxWaitingBytes = maxWaitingBytes;
    }

    void add(Outbox outbox, int bytes) {
        // A wide fan-out must not spend the budget on bytes that the sockets would take.
        if (bytes > 0 && waitingBytes > maxWaitingBytes) {
            flush();
        }
        waiting.add(outbox);
        waitingBytes += bytes;
        if (!scheduled) {
            scheduled = true;
            thread.execute(() -> {
                flush();
                scheduled = false;
            });
        }
    }

    private void flush() {
        waitingBytes = 0;
        for (Outbox outbox = waiting.poll(); outbox != null; outbox = waiting.poll()) {
            outbox.flush();
        }
    }
}
