package dev.weir.adapters.zmq;

import dev.weir.domain.bus.Frames;
import dev.weir.domain.bus.flow.Rate;
import dev.weir.domain.bus.flow.Throttle;
import java.util.ArrayDeque;
import java.util.Queue;

/** What this process publishes. It is one sender, which has no rate but is slowed like any when memory is short. */
final class LocalPublisher {
    private final Hub hub;
    private final BusThread thread;
    private final Allowance allowance = new Allowance();
    private final Queue<Body> waiting = new ArrayDeque<>();
    private final Throttle.Meter meter;
    private long resumeAtNanos;

    LocalPublisher(Hub hub, BusThread thread) {
        this.hub = hub;
        this.thread = thread;
        meter = hub.throttle.meter(Rate.UNLIMITED);
        resumeAtNanos = hub.now();
    }

    /** May be called from any thread. */
    boolean publish(Frames message) {
        Body body = Body.checked(message, hub.settings.maxMessageBytes());
        return allowance.tryTake(body)
                && thread.post(() -> {
                    waiting.add(body);
                    takeTurn();
                });
    }

    void takeTurn() {
        if (waiting.isEmpty() || hub.now() - resumeAtNanos < 0) {
            return;
        }
        meter.beginTurn();
        for (int bytes = 0; bytes < Inbox.READ_BYTES && !waiting.isEmpty(); ) {
            int size = publishNext();
            meter.count(size);
            bytes += size;
        }
        resumeAtNanos = hub.now() + meter.endTurn();
        if (!waiting.isEmpty()) {
            thread.post(this::takeTurn);
        }
    }

    void close() {
        while (!waiting.isEmpty()) {
            publishNext();
        }
    }

    private int publishNext() {
        Body body = waiting.remove();
        allowance.release(body);
        hub.parts.scan(body.bytes, body.from, body.to, body.size());
        hub.proxy.publish(hub.parts);
        return body.size();
    }
}
