package dev.weir.application.receive;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CommitDelayTest {
    private final CommitDelay delay = new CommitDelay();

    @Test
    void aSenderThatIsAloneIsNotDelayed() {
        assertThat(delay.afterCommit(0)).isZero();
    }

    @Test
    void theCommitBeginsOnceNothingMoreArrives() {
        assertThat(delay.afterCommit(3)).isPositive();
        assertThat(delay.afterWait(9)).isPositive();
        assertThat(delay.afterWait(9)).isZero();
    }

    @Test
    void aLargeGroupIsNotDelayed() {
        assertThat(delay.afterCommit(499)).isPositive();
        assertThat(delay.afterWait(500)).isZero();
    }

    @Test
    void aSteadyTrickleDelaysEachCommitByTwoMilliseconds() {
        for (int commit = 0; commit < 2; commit++) {
            long queued = 1;
            long total = 0;
            for (long nanos = delay.afterCommit(queued); nanos > 0; nanos = delay.afterWait(++queued)) {
                total += nanos;
            }
            assertThat(Duration.ofNanos(total)).isEqualTo(Duration.ofMillis(2));
        }
    }
}
