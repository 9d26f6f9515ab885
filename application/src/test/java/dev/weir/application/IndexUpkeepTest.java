package dev.weir.application;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class IndexUpkeepTest {

    @Test
    void housekeepingMaintainsTheIndexesUntilTheyAreDoneAndThenOnlyOnceARound() {
        var node = new SteppedWeir();
        var stepsLeft = new AtomicInteger(3);
        node.storage.always("history.maintain", call -> stepsLeft.getAndDecrement() > 0);

        node.work();
        node.work();
        assertThat(node.storage.calls("history.maintain")).isEqualTo(4);

        node.workAfter(Duration.ofSeconds(5));
        assertThat(node.storage.calls("history.maintain")).isEqualTo(5);
    }
}
