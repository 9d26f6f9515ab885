package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.messages;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import dev.weir.testkit.fault.Fault;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    private static final FeedQuery READINGS = FeedQuery.fromStart(FeedName.READINGS);

    private final SteppedWeir node = new SteppedWeir();

    @BeforeEach
    void storeTwoAndAHalfPages() {
        node.send(messages(METER, 1, 2500));
    }

    private Page poll(FeedQuery query) {
        return node.weir.feeds().poll(query, Runnable::run).page().join().page();
    }

    @Test
    void theNextPageIsReadBeforeItIsAskedForAndOnlyOnce() {
        Page first = poll(READINGS);
        assertThat(node.storage.calls("feeds.scan")).isEqualTo(2);

        Page second = poll(READINGS.from(first.next()));

        assertThat(node.storage.calls("feeds.scan")).isEqualTo(2);
        assertThat(second).isEqualTo(node.weir.feeds().read(READINGS.from(first.next())));
    }

    @Test
    void anEarlyReadThatFailedIsDoneAgain() {
        node.storage.once("feeds.scan", call -> {
            node.storage.once("feeds.scan", Fault.FAIL);
            return call.proceed();
        });

        assertThat(poll(READINGS.from(poll(READINGS).next())).scannedTo()).isEqualTo(2000);
    }

    @Test
    void anErasureOnThisNodeDropsThePageAtOnce() {
        Page first = poll(READINGS);

        node.weir.devices().erase(METER);
        node.work();

        assertThat(poll(READINGS.from(first.next())).entries()).isEmpty();
    }

    @Test
    void anErasureOnAnotherNodeHoldsAfterASecond() {
        Page first = poll(READINGS);
        SteppedWeir other = node.another();

        other.weir.devices().erase(METER);
        other.workAfter(Duration.ofMillis(1001));

        assertThat(poll(READINGS.from(first.next())).entries()).isEmpty();
    }
}
