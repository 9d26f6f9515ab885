package dev.weir.client.simulator;

import dev.weir.client.device.wire.Frames;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** What the devices have to send: makes their readings, frames them, and accounts for each acknowledgement. */
final class Workload {
    private final Plan plan;
    private final Scoreboard score;
    private final Schedule schedule;
    private final Payloads payloads;
    private final SplittableRandom random;
    private final SimulatedDevice[] devices;
    private final long startWallMs = System.currentTimeMillis();
    private long nextTick;
    private long repeatsOwed;
    private long allowance = Long.MAX_VALUE;
    private boolean stopped;

    Workload(Plan plan, Scoreboard score, SplittableRandom random) {
        this.plan = plan;
        this.score = score;
        this.random = random;
        this.schedule = new Schedule(plan);
        this.payloads = new Payloads(plan.seed(), plan.payloadBytes());
        this.devices = new SimulatedDevice[plan.roster().size()];
        Arrays.setAll(devices, number -> new SimulatedDevice(number, plan.backlog()));
        score.produced = (long) devices.length * plan.backlog();
    }

    SimulatedDevice device(int number) {
        return devices[number];
    }

    void stopProducing() {
        stopped = true;
    }

    void allow(long readings) {
        allowance = readings;
    }

    boolean maySend() {
        return allowance > 0;
    }

    boolean isDrained() {
        return !isProducing() && score.acknowledged == score.produced && repeatsOwed == 0;
    }

    /** Returns when the rate next calls for a reading, which may be never. */
    long nextDueNanos() {
        return isProducing() && !plan.isUnlimited() ? schedule.nanosOf(nextTick) : Long.MAX_VALUE;
    }

    /** Makes the readings that are due next, unless its device has made all of its own, and returns that device. */
    SimulatedDevice produceNext() {
        SimulatedDevice device = devices[schedule.deviceOf(nextTick++)];
        produce(device, plan.readingsAtOnce());
        return device;
    }

    boolean hasWork(SimulatedDevice device) {
        return device.nextSequence < device.produced
                || !device.toResend.isEmpty()
                || (producesOnDemand() && device.produced < plan.readingsPerDevice());
    }

    /** Returns the device's next batch, with at most {@code mostNew} readings that were never sent; or null. */
    @Nullable
    Batch take(SimulatedDevice device, int mostNew, long nowNanos) {
        Batch resend = device.toResend.poll();
        if (resend != null) {
            return resend;
        }
        int wanted = Math.min(mostNew, plan.recordsPerFrame());
        int waiting = device.produced - device.nextSequence;
        if (producesOnDemand() && waiting < wanted) {
            produce(device, wanted - waiting);
        }
        int count = Math.min(wanted, device.produced - device.nextSequence);
        if (count == 0) {
            return null;
        }
        Batch batch = new Batch(device.nextSequence, count, nowNanos, false);
        device.nextSequence += count;
        return batch;
    }

    void putFrame(ByteBuffer out, int frameNumber, SimulatedDevice device, Batch batch) {
        int start = Frames.beginData(out, frameNumber, batch.count());
        for (int sequence = batch.firstSequence(); sequence < batch.endSequence(); sequence++) {
            long wallTimeMs = startWallMs + schedule.dueNanos(device.number, sequence, batch) / 1_000_000;
            long timeMs = plan.clock().timeMs(device.number, sequence, wallTimeMs);
            Frames.putRecord(out, sequence, timeMs, payloads.of(device.number, sequence, timeMs));
        }
        Frames.endData(out, start);
        score.sent += batch.count();
        allowance -= batch.count();
    }

    void acknowledge(SimulatedDevice device, Batch batch, long nowNanos) {
        score.acknowledgements += batch.count();
        if (batch.repeat()) {
            repeatsOwed--;
            return;
        }
        score.acknowledged += batch.count();
        for (int sequence = batch.firstSequence(); sequence < batch.endSequence(); sequence++) {
            score.latency.record(nowNanos - Math.max(0, schedule.dueNanos(device.number, sequence, batch)));
        }
        if (random.nextDouble() < plan.resentShare()) {
            repeatsOwed++;
            device.toResend.add(batch.repeated());
        }
    }

    private void produce(SimulatedDevice device, int wanted) {
        int count = Math.min(wanted, plan.readingsPerDevice() - device.produced);
        device.produced += count;
        score.produced += count;
    }

    private boolean producesOnDemand() {
        return plan.isUnlimited() && !stopped;
    }

    private boolean isProducing() {
        return !stopped && score.produced < (long) devices.length * plan.readingsPerDevice();
    }
}
