package dev.weir.application;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Subscription;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ConsumerRetentionTest {
    private static final Duration DAY = Duration.ofDays(1);

    private final SteppedWeir node = new SteppedWeir(builder -> builder.readingRetention(DAY));

    @Test
    void retentionWaitsForAConsumerAsLongAgainAndThenItStopsWithTheCause() {
        node.weir.feeds().create(FeedName.READINGS, DAY);
        node.send(SteppedWeir.messages(SteppedWeir.METER, 1, 3));
        node.weir
                .consumers()
                .subscribe(Subscription.of("billing", FeedName.READINGS).atMost(1), batch -> {
                    if (batch.entries().get(0).position() == 2) {
                        throw new IOException("down");
                    }
                });
        node.work();

        node.workAfter(DAY.plusHours(23));
        assertThat(node.stored()).containsExactly(SteppedWeir.messages(SteppedWeir.METER, 2, 2));
        assertThat(node.weir.feeds().describe(FeedName.READINGS).expiredTo()).isOne();

        node.workAfter(Duration.ofHours(2));
        node.workAfter(Duration.ofMinutes(1));
        assertThat(node.stored()).isEmpty();
        assertThat(node.weir.consumers().list().get(0).lastFailure().error()).contains("outlived the retention");
    }
}
