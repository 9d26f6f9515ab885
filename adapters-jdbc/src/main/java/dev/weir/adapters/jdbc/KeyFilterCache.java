package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.KEY_FILTERS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/**
 * Keeps the filters of closed generations in memory. It is thread-safe. A filter is found by its generation's stamp, so
 * none outlives a restore of the store.
 */
final class KeyFilterCache {
    /**
     * A sixth of the heap, and no more than serve 64 million keys. With more generations, their false positives together
     * would cost what filters save.
     */
    static final long MOST_PARTS =
            Math.min(Runtime.getRuntime().maxMemory() / 6 / KeyFilter.BYTES, 64_000_000 / KeyFilter.KEYS);

    // They can be read again, so they give way when the heap is full.
    private final Cache<Part, KeyFilter> filters = Caffeine.newBuilder()
            .maximumSize(MOST_PARTS)
            .softValues()
            .executor(Runnable::run)
            .build();

    KeyFilter get(Transaction transaction, KeyGeneration generation, int part) {
        return filters.get(
                new Part(generation.stamp(), part),
                absent -> new KeyFilter(transaction
                        .sql()
                        .select(KEY_FILTERS.BITS)
                        .from(KEY_FILTERS)
                        .where(KEY_FILTERS.GENERATION.eq(generation.number()), KEY_FILTERS.PART.eq(part))
                        .fetchSingle()
                        .value1()));
    }

    private record Part(long stamp, int number) {}
}
