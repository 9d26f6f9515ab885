package dev.weir.domain.bus;

import java.time.Duration;

/**
 * A request's service, time-out and retry policy.
 *
 * @param timeout covers waiting and work, up to 49 days. With zero, the request waits as long as the broker allows, and
 *     then runs for as long as its worker lives
 * @param resend whether another worker gets the request if its worker dies, so that it may run more than once
 */
public record Call(ServiceName service, Duration timeout, boolean resend) {
    private static final Duration MAX_TIMEOUT = Duration.ofMillis(0xFFFF_FFFFL);

    public Call {
        if (timeout.isNegative() || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new IllegalArgumentException("the time-out must be from zero to 49 days, not " + timeout);
        }
    }

    /** Returns a call that runs at most once. */
    public static Call to(String service, Duration timeout) {
        return new Call(new ServiceName(service), timeout, false);
    }
}
