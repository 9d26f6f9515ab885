package dev.weir.adapters.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpanCacheTest {

    @Test
    void aFullSpanKeepsItsFirstDevicesAndGivesWayToTheNextSpan() {
        var cache = new SpanCache();
        cache.put(1, 7, fleet());
        cache.put(2, 7, fleet());

        assertThat(cache.take(1, 7).parts("meter-0")).isZero();
        SpanCache.Rows kept = cache.take(2, 7);
        assertThat(kept.parts("meter-0")).isOne();
        assertThat(kept.parts("meter-55000")).isOne();
        assertThat(kept.parts("meter-65000")).isZero();
    }

    private static SpanCache.Rows fleet() {
        var rows = new SpanCache.Rows();
        IntStream.range(0, 70_000).forEach(n -> rows.remember("meter-" + n, 1));
        return rows;
    }
}
