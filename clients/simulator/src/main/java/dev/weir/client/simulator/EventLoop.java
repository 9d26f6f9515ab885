package dev.weir.client.simulator;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Drives all of a fleet's connections from one thread. Times are nanoseconds from the start. */
final class EventLoop {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final long SWEEP_NANOS = Duration.ofMillis(50).toNanos();
    // A rate beyond this machine must not keep the loop from its sockets.
    private static final int MAX_TICKS_PER_STEP = 100_000;

    private record Alarm(long nanos, Link link) {}

    private final Selector selector;
    private final Workload workload;
    private final Link[] links;
    private final ByteBuffer inBuffer = ByteBuffer.allocate(BUFFER_BYTES);
    private final ByteBuffer outBuffer;
    private final PriorityQueue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::nanos));
    private final BitSet linksWithNews = new BitSet();
    private final long originNanos;
    private long nextSweepNanos;

    EventLoop(Plan plan, Workload workload, Scoreboard score, SplittableRandom random) throws IOException {
        this.selector = Selector.open();
        this.workload = workload;
        this.outBuffer = ByteBuffer.allocate(BUFFER_BYTES + plan.maxFrameBytes());
        this.links = new Link[plan.connections()];
        Arrays.setAll(links, number -> new Link(number, this, plan, workload, score, random));
        linksWithNews.set(0, links.length);
        this.originNanos = System.nanoTime();
    }

    Selector selector() {
        return selector;
    }

    ByteBuffer inBuffer() {
        return inBuffer;
    }

    ByteBuffer outBuffer() {
        return outBuffer;
    }

    void advanceAt(long nanos, Link link) {
        alarms.add(new Alarm(nanos, link));
    }

    /** Does all that is ready or due, and returns when more will be. */
    long step() {
        for (SelectionKey key : selector.selectedKeys()) {
            ((Link) key.attachment()).onReady(key, now());
        }
        selector.selectedKeys().clear();
        long now = now();
        produce(now);
        while (nextAlarmNanos() <= now) {
            alarms.remove().link().advance(now());
        }
        if (now >= nextSweepNanos) {
            sweep();
        }
        return Math.min(nextSweepNanos, Math.min(nextAlarmNanos(), workload.nextDueNanos()));
    }

    /** Waits until then, or until a socket is ready. It touches nothing that other threads look at. */
    void waitUntil(long nanos) throws IOException {
        long waitNanos = nanos - now();
        if (waitNanos > 0) {
            selector.select(Math.max(1, waitNanos / 1_000_000));
        } else {
            selector.selectNow();
        }
    }

    void reportUnanswered(Ledger ledger) {
        for (Link link : links) {
            link.reportUnanswered(ledger);
        }
    }

    void close() throws IOException {
        for (Link link : links) {
            link.disconnect();
        }
        selector.close();
    }

    private void produce(long now) {
        for (int ticks = 0; ticks < MAX_TICKS_PER_STEP && workload.nextDueNanos() <= now; ticks++) {
            SimulatedDevice device = workload.produceNext();
            int link = device.number % links.length;
            links[link].noteWorkOf(device);
            linksWithNews.set(link);
        }
        linksWithNews.stream().forEach(link -> links[link].advance(now()));
        linksWithNews.clear();
    }

    private void sweep() {
        long now = now();
        for (Link link : links) {
            link.checkSilence(now);
        }
        nextSweepNanos = now + SWEEP_NANOS;
    }

    private long nextAlarmNanos() {
        Alarm next = alarms.peek();
        return next == null ? Long.MAX_VALUE : next.nanos();
    }

    private long now() {
        return System.nanoTime() - originNanos;
    }
}
