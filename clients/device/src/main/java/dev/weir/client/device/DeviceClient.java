package dev.weir.client.device;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * A device's side of exactly-once delivery. {@link #send} puts a reading on disk; a background thread offers it to the
 * server, through outages and restarts, until it is acknowledged. Thread-safe.
 */
public final class DeviceClient implements Closeable {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

    private final Outbox outbox;
    private final Progress progress;
    private final Courier courier;
    private final LongSupplier clockMs;
    private final int maxPayloadBytes;
    private final Thread thread;

    DeviceClient(Outbox outbox, Progress progress, Courier courier, LongSupplier clockMs, int maxPayloadBytes) {
        this.outbox = outbox;
        this.progress = progress;
        this.courier = courier;
        this.clockMs = clockMs;
        this.maxPayloadBytes = maxPayloadBytes;
        this.thread = new Thread(courier, "weir-device");
        thread.setDaemon(true);
        thread.start();
    }

    /**
     * Begins a client.
     *
     * @param port the server's port for the native protocol
     * @param outboxFolder where this device, and no other, keeps its readings; made if it is missing
     */
    public static DeviceClientBuilder builder(String host, int port, String deviceId, Path outboxFolder) {
        return new DeviceClientBuilder(host, port, deviceId, outboxFolder);
    }

    /**
     * Takes a reading, stamped by the client's clock, and returns once it is flushed to disk. It does not wait for the
     * network.
     *
     * @return the reading's sequence, which the server shows as its message id
     * @throws OutboxFullException if there is no room
     * @throws IOException if the disk fails or the client is closed
     * @throws IllegalArgumentException if the payload is too large
     */
    public long send(byte[] payload) throws IOException {
        return add(clockMs.getAsLong(), payload);
    }

    /** Takes a reading as {@link #send(byte[])} does, with the time when it was measured. */
    public long send(byte[] payload, Instant deviceTime) throws IOException {
        return add(deviceTime.toEpochMilli(), payload);
    }

    /**
     * Waits until the outbox is empty: each reading is acknowledged, or {@linkplain DeviceStatus#tooLarge set aside}.
     *
     * @return false if the time ran out or the client was closed first
     * @throws RefusedException if readings wait and the server refused the last attempt; the client keeps trying
     */
    public boolean awaitDelivered(Duration timeout) throws RefusedException, InterruptedException {
        return progress.awaitDelivered(timeout);
    }

    public DeviceStatus status() {
        return progress.status();
    }

    /** Stops without waiting for the server. What is unacknowledged stays for the next client on this folder. */
    @Override
    public void close() throws IOException {
        progress.close();
        courier.hangUp();
        try (outbox) {
            // Only a name look-up can outlast the hang-up, and what follows it finds all closed.
            thread.join(CLOSE_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private long add(long deviceTimeMs, byte[] payload) throws IOException {
        if (payload.length > maxPayloadBytes) {
            throw new IllegalArgumentException(
                    "the payload takes " + payload.length + " bytes; the limit is " + maxPayloadBytes);
        }
        int refusedBytes = progress.smallestTooLargeBytes();
        if (payload.length >= refusedBytes) {
            throw new IllegalArgumentException("the payload takes " + payload.length + " bytes, and the server found "
                    + refusedBytes + " too many");
        }
        long sequence = outbox.add(deviceTimeMs, payload);
        progress.outboxChanged();
        return sequence;
    }
}
