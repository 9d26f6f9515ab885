package dev.weir.client.device;

import static java.util.Objects.requireNonNull;

import dev.weir.client.device.wire.Frames;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link DeviceClient}. A wrong one throws {@link IllegalArgumentException}. */
public final class DeviceClientBuilder {
    private static final int MIN_CAPACITY_BYTES = 1024;
    private static final int MAX_CAPACITY_BYTES = 512 * 1024 * 1024;

    private final String host;
    private final int port;
    private final String deviceId;
    private final Path outboxFolder;
    private String secret = "";
    private String mediaType = "application/json";
    private @Nullable SSLContext tls;
    private LongSupplier clockMs = System::currentTimeMillis;
    private int capacityBytes = 16 * 1024 * 1024;
    private int maxPayloadBytes = 256 * 1024;
    private Duration answerTimeout = Duration.ofSeconds(30);
    private Duration pingInterval = Duration.ofSeconds(30);
    private Backoff backoff = new Backoff(Duration.ofMillis(500), Duration.ofMinutes(1));

    DeviceClientBuilder(String host, int port, String deviceId, Path outboxFolder) {
        if (host.isBlank()) {
            throw new IllegalArgumentException("the host is empty");
        }
        Frames.hello(deviceId, secret, mediaType);
        this.host = host.strip();
        this.port = between("the port", port, 1, 0xFFFF);
        this.deviceId = deviceId;
        this.outboxFolder = requireNonNull(outboxFolder);
    }

    /** Sets the device's secret, which travels in the clear without {@link #tls}. Default none. */
    public DeviceClientBuilder secret(String value) {
        Frames.hello(deviceId, value, mediaType);
        secret = value;
        return this;
    }

    /** Sets the media type of all payloads, those already in the outbox too. Default {@code application/json}. */
    public DeviceClientBuilder mediaType(String type) {
        Frames.hello(deviceId, secret, type);
        mediaType = type;
        return this;
    }

    /** Connects through TLS, to a server that the context trusts and whose certificate names the host. Default off. */
    public DeviceClientBuilder tls(SSLContext context) {
        tls = requireNonNull(context);
        return this;
    }

    /** Sets the clock that stamps readings. Default the system's. */
    public DeviceClientBuilder clock(InstantSource clock) {
        clockMs = clock::millis;
        return this;
    }

    /** Sends readings without a time. */
    public DeviceClientBuilder noClock() {
        clockMs = () -> Frames.NO_CLOCK;
        return this;
    }

    /** Limits what waits in the outbox, from 1 KiB to 512 MiB; a reading takes its payload and 29 bytes. Default 16 MiB. */
    public DeviceClientBuilder capacityBytes(int bytes) {
        capacityBytes = between("the outbox's capacity", bytes, MIN_CAPACITY_BYTES, MAX_CAPACITY_BYTES);
        return this;
    }

    /** Sets the largest payload that {@code send} takes, if the outbox can hold it. Default 256 KiB, as on a server. */
    public DeviceClientBuilder maxPayloadBytes(int bytes) {
        maxPayloadBytes = between("the payload limit", bytes, 1, MAX_CAPACITY_BYTES);
        return this;
    }

    /** Sets how long it may take to connect, or to send a frame and get its answer. Default 30 s. */
    public DeviceClientBuilder answerTimeout(Duration timeout) {
        answerTimeout = period("the answer time-out", timeout);
        return this;
    }

    /** Sets how long a connection may be silent before a ping. Default 30 s. */
    public DeviceClientBuilder pingInterval(Duration interval) {
        pingInterval = period("the ping interval", interval);
        return this;
    }

    /** Sets the waits after a failure or a BUSY, unless the server asks for longer. Default 500 ms, rising to 1 min. */
    public DeviceClientBuilder backoff(Backoff waits) {
        backoff = requireNonNull(waits);
        return this;
    }

    /**
     * Opens the outbox and starts delivering what it holds, whether or not the server is up.
     *
     * @throws IOException if the outbox cannot be read, or another client has it
     */
    public DeviceClient open() throws IOException {
        Outbox outbox = Outbox.open(outboxFolder, capacityBytes);
        Progress progress = new Progress(outbox);
        Courier courier = new Courier(
                new Endpoint(host, port, tls),
                Frames.hello(deviceId, secret, mediaType),
                new Courier.Timing(answerTimeout, pingInterval, backoff),
                outbox,
                progress);
        return new DeviceClient(
                outbox, progress, courier, clockMs, Math.min(maxPayloadBytes, capacityBytes - OutboxFormat.HEAD_BYTES));
    }

    private static int between(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(what + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    private static Duration period(String what, Duration value) {
        if (value.compareTo(Duration.ofDays(1)) > 0 || value.toMillis() < 1) {
            throw new IllegalArgumentException(what + " must be from 1 ms to a day, not " + value);
        }
        return value;
    }
}
