package dev.weir.adapters.jdbc;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Remembers rows of {@code device_spans}, so that most readings are stored without looking there. It is thread-safe.
 *
 * <p>A span's rows are kept with its stamp, which each change to them replaces by a random one. They are used only if
 * the storing transaction finds that stamp. So a rollback, another node, an erasure and a restore each end their use.
 */
final class SpanCache {
    private static final int MAX_BYTES = 6 * 1024 * 1024;
    private static final int BYTES_PER_ENTRY = 96;

    // The least recently used comes first.
    private final Map<Long, Held> bySpan = new LinkedHashMap<>();
    private int bytes;

    /** Removes and returns what is known of the span under this stamp, which may be nothing. */
    synchronized Rows take(long span, long stamp) {
        Rows rows = remove(span);
        return rows != null && rows.stamp == stamp ? rows : new Rows();
    }

    synchronized void put(long span, long stamp, Rows rows) {
        remove(span);
        rows.stamp = stamp;
        bySpan.put(span, new Held(new SoftReference<>(rows), rows.bytes));
        bytes += rows.bytes;
        while (bytes > MAX_BYTES) {
            remove(bySpan.keySet().iterator().next());
        }
    }

    private @Nullable Rows remove(long span) {
        Held held = bySpan.remove(span);
        if (held == null) {
            return null;
        }
        bytes -= held.bytes;
        return held.rows.get();
    }

    /** The rows can be read again, so they give way when the heap is full. */
    private record Held(SoftReference<Rows> rows, int bytes) {}

    /** Some of one span's rows. Once full it keeps those that it has, since a fleet that takes turns would evict each. */
    static final class Rows {
        private final Map<String, Integer> partsByDevice = new HashMap<>();
        private long stamp;
        private int bytes = 2 * BYTES_PER_ENTRY;

        /** Returns 0 if the device's row is not known. */
        int parts(String device) {
            return partsByDevice.getOrDefault(device, 0);
        }

        void remember(String device, int parts) {
            int size = BYTES_PER_ENTRY + device.length();
            if (partsByDevice.replace(device, parts) == null && bytes + size <= MAX_BYTES) {
                partsByDevice.put(device, parts);
                bytes += size;
            }
        }
    }
}
