package dev.weir.adapters.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.message.Fingerprint;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFilterTest {
    private final SplittableRandom random = new SplittableRandom(16);

    @Test
    void aFullFilterKnowsEachOfItsKeysAndFewOthers() {
        var filter = new KeyFilter();
        List<Fingerprint> own = keys(KeyFilter.KEYS);
        own.forEach(filter::add);

        assertThat(own).allMatch(new KeyFilter(filter.bytes())::mayHave);
        assertThat(keys(100_000).stream().filter(filter::mayHave).count()).isBetween(20L, 80L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 101, 8_533})
    void thePartsCoverAllKeysWithoutAGap(int parts) {
        assertThat(KeyFilter.firstKeyOf(0, parts)).isEqualTo(new Fingerprint(0, 0));
        assertThat(KeyFilter.partOf(new Fingerprint(-1, -1), parts)).isEqualTo(parts - 1);
        assertThat(KeyFilter.lastKeyOf(parts - 1, parts)).isEqualTo(new Fingerprint(-1, -1));
        for (int part = 1; part < parts; part++) {
            Fingerprint first = KeyFilter.firstKeyOf(part, parts);
            assertThat(KeyFilter.partOf(first, parts)).isEqualTo(part);
            assertThat(KeyFilter.partOf(KeyFilter.lastKeyOf(part - 1, parts), parts))
                    .isEqualTo(part - 1);
        }
    }

    @Test
    void storedFiltersKeepTheirMeaning() {
        var filter = new KeyFilter();
        // It starts at three quarters of the filter, and steps by a sixteenth.
        filter.add(new Fingerprint(0, 0xC000_0000_1000_0000L));

        assertThat(BitSet.valueOf(filter.bytes()).stream())
                .containsExactly(0, 7_500, 15_000, 22_500, 30_000, 37_500, 45_000, 90_000, 97_500, 105_000, 112_500);
    }

    private List<Fingerprint> keys(int count) {
        return Stream.generate(() -> new Fingerprint(random.nextLong(), random.nextLong()))
                .limit(count)
                .toList();
    }
}
