package dev.weir.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LatencyTest {
    @Test
    void percentilesAreNeverLowAndUnderOnePercentHigh() {
        SplittableRandom random = new SplittableRandom(1);
        long[] waits = LongStream.generate(() -> random.nextLong(1L << random.nextInt(1, 45)))
                .limit(10_000)
                .sorted()
                .toArray();
        Latency latency = new Latency();
        Arrays.stream(waits).forEach(latency::record);

        for (int percent = 1; percent <= 100; percent++) {
            long exact = waits[percent * 100 - 1];
            assertThat(latency.percentile(percent).toNanos()).isBetween(exact, exact + exact / 100);
        }
        assertThat(latency.max().toNanos()).isEqualTo(waits[9_999]);
    }

    @Test
    void noReadingsMeansNoWait() {
        assertThat(new Latency().percentile(99)).isZero();
    }
}
