package dev.weir.client.device;

/** What the outbox holds. The payload is shared, not copied. */
final class Reading {
    final long sequence;
    final long deviceTimeMs;
    final byte[] payload;

    Reading(long sequence, long deviceTimeMs, byte[] payload) {
        this.sequence = sequence;
        this.deviceTimeMs = deviceTimeMs;
        this.payload = payload;
    }
}
