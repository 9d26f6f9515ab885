package dev.weir.client.bus;

import java.time.Duration;
import java.util.Optional;

/**
 * A request as its worker sees it.
 *
 * @param timeLeft when the job started; empty if the caller set no time-out
 */
public record Job(String service, Body body, Optional<Duration> timeLeft) {}
