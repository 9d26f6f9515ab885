package dev.weir.client.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    @ParameterizedTest
    @CsvSource({"1, 100", "2, 200", "4, 800", "5, 1000", "64, 1000", "2147483647, 1000"})
    void waitsSpreadOverTheUpperHalfOfADoublingCeiling(int failures, long ceilingMs) {
        Backoff backoff = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));
        Random random = new Random(1);

        var waits = LongStream.generate(() -> backoff.after(failures, random).toMillis())
                .limit(500)
                .summaryStatistics();

        assertThat(waits.getMin()).isBetween(ceilingMs / 2, ceilingMs * 6 / 10);
        assertThat(waits.getMax()).isBetween(ceilingMs * 9 / 10, ceilingMs);
    }

    @Test
    void aBackoffThatFallsIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(1)));
    }
}
