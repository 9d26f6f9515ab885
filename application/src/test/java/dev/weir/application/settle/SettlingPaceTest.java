package dev.weir.application.settle;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettlingPaceTest {
    @ParameterizedTest
    @CsvSource({
        "1000, 1000000, 2",
        "8000, 1000000, 17",
        "12000, 1000000, 2400",
        "60000, 1000000, 12000",
        "60000, 10000, 300"
    })
    void settlementsGrowOnlyUnderLoadAndStayFarBelowTheBacklogsLimit(long perSecond, long maxBacklog, long size) {
        var pace = new SettlingPace(maxBacklog);
        long messages = 1;
        for (int settlement = 0; settlement < 100; settlement++) {
            long workNanos = MILLISECONDS.toNanos(2) + MICROSECONDS.toNanos(8 * messages);
            long periodNanos = workNanos + pace.restNanos(messages, workNanos);
            messages = perSecond * periodNanos / SECONDS.toNanos(1);
        }

        assertThat(messages).isEqualTo(size);
    }

    @Test
    void aSlowStoreGetsNoRest() {
        assertThat(new SettlingPace(Long.MAX_VALUE).restNanos(3_000, SECONDS.toNanos(1)))
                .isZero();
    }
}
