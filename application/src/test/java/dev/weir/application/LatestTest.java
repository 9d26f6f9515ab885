package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.message;
import static dev.weir.application.SteppedWeir.messages;
import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.fault.Fault;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatestTest {
    private final SteppedWeir node = new SteppedWeir();

    private static List<Message> latest(SteppedWeir node) {
        return node.weir.feeds().read(FeedQuery.fromStart(FeedName.LATEST)).entries().stream()
                .map(entry -> ((Content.OfReading) entry.content()).message())
                .toList();
    }

    /** Times are seconds from now; "-" is none. */
    @ParameterizedTest
    @CsvSource({
        "4 1 3 2, 0",
        "1 1, 1",
        "252460800 1, 1",
        "1 252460800, 0",
        "300 1, 0",
        "301 1, 1",
        "9 - 1, 0",
        "-9 -, 1",
        "- -220000000, 0",
        "0 315360000 -604800, 0",
        "-600 315360000, 1",
        "- -, 1"
    })
    void theSameReadingWinsWhetherTheyComeTogetherOrOneByOne(String times, int winner) {
        String[] seconds = times.split(" ");
        var sent = new Message[seconds.length];
        Arrays.setAll(sent, i -> {
            Message keyed = Message.keyed(METER, "" + i, Payload.json("1"));
            return seconds[i].equals("-") ? keyed : keyed.withDeviceTime(START_MS + 1000 * Long.parseLong(seconds[i]));
        });
        var oneByOne = new SteppedWeir();

        node.send(sent);
        Arrays.stream(sent).forEach(oneByOne::send);

        assertThat(node.stored()).containsExactly(sent);
        assertThat(latest(node)).isEqualTo(latest(oneByOne)).containsExactly(sent[winner]);
    }

    @Test
    void aBacklogCostsOneEntryForEachDevice() {
        node.send(messages(METER, 1, 500));

        assertThat(node.weir.feeds().describe(FeedName.LATEST).lastPosition()).isOne();
        assertThat(latest(node)).containsExactly(message(500));
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aRoundThatACrashCutShortIsPublishedOnce(boolean committed) {
        node.storage.once("latest.publish", committed ? Fault.LOSE_ANSWER : Fault.FAIL);
        node.send(message(1));

        node.another().work();
        node.workAfter(Duration.ofMinutes(1));

        assertThat(latest(node)).containsExactly(message(1));
        assertThat(node.weir.feeds().describe(FeedName.LATEST).lastPosition()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"latest.readingsAfter, 10, 90", "latest.readingsAfter, 1000, 500", "latest.publish, 1000, 2000"})
    void afterARoundItRestsForOverHalfASecondOnlyIfWritingWasSlow(String call, long tookMs, long restMs) {
        node.storage.once(call, Fault.before(() -> node.clock.advance(Duration.ofMillis(tookMs))));
        node.send(message(1));
        node.send(message(2));

        node.workAfter(Duration.ofMillis(restMs - 1));
        assertThat(latest(node)).containsExactly(message(1));

        node.workAfter(Duration.ofMillis(1));
        assertThat(latest(node)).containsExactly(message(2));
    }
}
