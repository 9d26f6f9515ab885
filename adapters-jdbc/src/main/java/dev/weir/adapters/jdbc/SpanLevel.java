package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.DEVICE_SPANS;
import static dev.weir.adapters.jdbc.schema.Tables.TIME_SPANS;

import java.util.Collection;
import java.util.stream.LongStream;
import org.jooq.Condition;

/**
 * The two levels above the time buckets. A span is divided into parts, and a device's row for it has a bit for each part
 * that may hold one of its readings. The names are true of buckets of five minutes. Stored data depends on the numbers.
 */
enum SpanLevel {
    DAY(0, 12, 24),
    MONTH(1, 12 * 24, 30);

    final int code;
    final int bucketsPerPart;
    final int parts;

    SpanLevel(int code, int bucketsPerPart, int parts) {
        this.code = code;
        this.bucketsPerPart = bucketsPerPart;
        this.parts = parts;
    }

    long spanOf(long bucket) {
        return bucket / bucketsPerPart / parts;
    }

    int bitOf(long bucket) {
        return 1 << (bucket / bucketsPerPart % parts);
    }

    long firstBucket(long span) {
        return span * parts * bucketsPerPart;
    }

    long lastBucket(long span) {
        return firstBucket(span + 1) - 1;
    }

    /** Returns the buckets of the parts whose bits are set, in ascending order. */
    LongStream buckets(long span, int bits) {
        return partsOf(span, bits)
                .flatMap(part -> LongStream.range(part * bucketsPerPart, (part + 1) * bucketsPerPart));
    }

    /** Returns the parts whose bits are set, counted from the first of span 0. A month's parts are so its days. */
    LongStream partsOf(long span, int bits) {
        return LongStream.range(0, parts)
                .filter(part -> (bits >> part & 1) != 0)
                .map(part -> span * parts + part);
    }

    /**
     * Returns the bits to store. A device with readings in two parts in a row is likely to go on, so it gets the rest of
     * the span at once. However often it reports, its row is then written twice.
     */
    int withLikelyParts(int bits) {
        int secondInARow = Integer.lowestOneBit(bits & (bits << 1));
        return (bits | -secondInARow) & ((1 << parts) - 1);
    }

    /** Selects from {@code device_spans}. */
    Condition rows(Collection<Long> spans, Collection<String> devices) {
        return rows().and(DEVICE_SPANS.SPAN.in(spans)).and(DEVICE_SPANS.DEVICE.in(devices));
    }

    Condition rows() {
        return DEVICE_SPANS.SPAN_LEVEL.eq(code);
    }

    /** Selects from {@code time_spans}. */
    Condition spans() {
        return TIME_SPANS.SPAN_LEVEL.eq(code);
    }
}
