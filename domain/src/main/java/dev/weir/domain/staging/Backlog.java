package dev.weir.domain.staging;

import java.util.OptionalLong;

/**
 * What is staged and not yet released.
 *
 * @param oldestReceivedAtMs empty when there is nothing
 */
public record Backlog(long messages, OptionalLong oldestReceivedAtMs) {

    public static final Backlog EMPTY = new Backlog(0, OptionalLong.empty());
}
