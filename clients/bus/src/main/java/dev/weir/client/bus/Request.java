package dev.weir.client.bus;

import java.time.Duration;
import java.util.Objects;

/**
 * What to ask of a service.
 *
 * @param service 1 to 255 bytes of UTF-8, without control characters
 * @param timeout from 1 ms to 49 days, for waiting and work; with a silent broker the NACK comes 250 ms after it
 * @param resend whether another worker gets the job if one dies with it, so that it may run more than once
 */
public record Request(String service, Body body, Duration timeout, boolean resend) {
    private static final Duration MIN_TIMEOUT = Duration.ofMillis(1);
    private static final Duration MAX_TIMEOUT = Duration.ofDays(49);

    public Request {
        Wire.checkName(service);
        Objects.requireNonNull(body, "body");
        if (timeout.compareTo(MIN_TIMEOUT) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new IllegalArgumentException("the time-out must be from 1 ms to 49 days, not " + timeout);
        }
    }

    /** Returns a request that runs at most once. */
    public static Request of(String service, Body body, Duration timeout) {
        return new Request(service, body, timeout, false);
    }

    public Request withResend() {
        return new Request(service, body, timeout, true);
    }
}
