package dev.weir.client.device;

import java.io.IOException;

/** The outbox has no room for a reading, and did not take it. Room returns as the server acknowledges. */
public final class OutboxFullException extends IOException {
    OutboxFullException(int readings, long capacityBytes) {
        super("the outbox is full: " + readings + " readings wait for the server in its " + capacityBytes + " bytes");
    }
}
