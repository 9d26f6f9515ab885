package dev.weir.domain.feed;

import dev.weir.domain.reading.Reading;

/** One item of a feed. */
public record Entry(long position, long appendedAtMs, Content content) {

    public static Entry of(Reading reading) {
        return new Entry(
                reading.position(),
                reading.storedAtMs(),
                new Content.OfReading(reading.message(), reading.receivedAtMs()));
    }
}
