package dev.weir.domain.staging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BatchIdTest {
    @Property(seed = "1", tries = 300)
    void idsSortAsTheirStoredBytesDo(@ForAll long a, @ForAll long b, @ForAll long c) {
        var one = new BatchId(a, b);

        assertThat(BatchId.fromBytes(one.toBytes())).isEqualTo(one);
        for (BatchId other : List.of(new BatchId(a, c), new BatchId(c, b))) {
            assertThat(Integer.signum(one.compareTo(other)))
                    .isEqualTo(Integer.signum(Arrays.compareUnsigned(one.toBytes(), other.toBytes())));
        }
    }
}
