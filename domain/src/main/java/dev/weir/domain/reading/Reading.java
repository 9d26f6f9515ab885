package dev.weir.domain.reading;

import dev.weir.domain.message.Message;

/**
 * A message, stored.
 *
 * @param position its place in the readings feed. Positions grow in commit order, and have gaps.
 */
public record Reading(long position, long storedAtMs, long receivedAtMs, Message message) {

    /** Returns its place in its device's history. */
    public HistoryCursor historyCursor() {
        return new HistoryCursor(message.deviceTimeMs().orElse(receivedAtMs), message.fingerprint());
    }
}
