package dev.weir.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DevicePrefixes;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.PendingPage;
import dev.weir.domain.feed.Retention;
import dev.weir.domain.feed.Scope;
import dev.weir.domain.feed.SearchUnfinishedException;
import dev.weir.domain.reading.PageLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A customer's reader, in a feed that is nearly all others'. */
class ConfinedReadersTest {
    private static final DeviceId OWN = DeviceId.of("acme/1");
    private static final Filter ACME = Caller.of(Scope.ofDevices("acme/")).confine(FeedName.READINGS, Filter.ALL);
    private static final FeedQuery FROM_START =
            FeedQuery.fromStart(FeedName.READINGS).matching(ACME);

    private final SteppedWeir node = new SteppedWeir();
    private final Feeds feeds = node.weir.feeds();
    private int sent;

    @BeforeEach
    void register() {
        node.weir.devices().register(OWN);
    }

    private void othersSend(int thousands) {
        for (int i = 0; i < thousands; i++, sent += 1000) {
            node.send(SteppedWeir.messages(SteppedWeir.METER, sent, 1000));
        }
    }

    private void ownSends() {
        node.send(SteppedWeir.message(OWN, sent++));
    }

    private Page poll(FeedQuery query) {
        return feeds.poll(query, Runnable::run).page().join().page();
    }

    private static List<String> subjects(Page page) {
        return page.entries().stream().map(entry -> entry.content().subject()).toList();
    }

    @Test
    void aSearchThatUsesItsTimeFailsAndTheSameQueryGoesOnFromThere() {
        othersSend(21);
        ownSends();
        var starts = new ArrayList<Object>();
        node.storage.always("feeds.scan", call -> {
            starts.add(call.arguments().get(1));
            node.clock.advance(Duration.ofSeconds(5));
            return call.proceed();
        });

        assertThatThrownBy(() -> poll(FROM_START)).hasCauseInstanceOf(SearchUnfinishedException.class);
        assertThatThrownBy(() -> poll(FROM_START)).hasCauseInstanceOf(SearchUnfinishedException.class);

        assertThat(subjects(poll(FROM_START))).containsExactly("acme/1");
        assertThat(starts).containsExactly(0L, 10_000L, 20_000L);
    }

    @Test
    void aReaderThatKeepsItsLastIdOutlastsTheRetentionOfOthersEntries() {
        ownSends();
        FeedQuery afterOwn = FROM_START.from(poll(FROM_START).next());
        othersSend(1);
        assertThat(poll(afterOwn).entries()).isEmpty();

        node.workAfter(Retention.DEFAULT.plusDays(1));
        feeds.compact(FeedName.READINGS);
        ownSends();

        assertThat(feeds.describe(FeedName.READINGS).expiredTo()).isEqualTo(1001);
        assertThat(subjects(poll(afterOwn))).containsExactly("acme/1");
    }

    @Test
    void aRememberedSearchThatIsNoLongerValidIsBegunAgain() {
        othersSend(1);
        assertThat(poll(FROM_START).entries()).isEmpty();

        feeds.renewEpochs();
        ownSends();

        assertThat(subjects(poll(FROM_START))).containsExactly("acme/1");
    }

    @Test
    void aWaitingReaderSleepsThroughOthersEntriesAndItsCursorPassesThem() {
        PendingPage all = feeds.await(FROM_START, Runnable::run);
        PendingPage foreign = feeds.await(
                FROM_START.matching(new Filter(SteppedWeir.METER.value(), null, ACME.devices())), Runnable::run);
        PendingPage one = feeds.await(FROM_START.matching(new Filter("acme/1", null, ACME.devices())), Runnable::run);

        othersSend(1);
        assertThat(feeds.waiting()).isEqualTo(3);
        ownSends();

        assertThat(subjects(all.page().getNow(null).page())).containsExactly("acme/1");
        assertThat(subjects(one.page().getNow(null).page())).containsExactly("acme/1");
        assertThat(foreign.page()).isNotDone();
        foreign.hurry();
        assertThat(foreign.page().getNow(null).page().entries()).isEmpty();
        assertThat(foreign.page().getNow(null).page().next()).isEqualTo(feeds.end(FeedName.READINGS));
    }

    @Test
    void storageThatIgnoresPrefixesLeaksNothing() {
        node.send(SteppedWeir.message(1));
        ownSends();
        node.storage.always(
                "feeds.scan", call -> node.memory.feeds().scan(FeedName.READINGS, 0, Filter.ALL, PageLimit.FULL));

        assertThat(subjects(feeds.read(FROM_START))).containsExactly("acme/1");
    }

    @Test
    void prefixesAreLimitedInNumberAndInBytes() {
        List<String> most = IntStream.range(0, 100).mapToObj(n -> n + "/").toList();

        assertThat(DevicePrefixes.of(most).values()).hasSize(100);
        assertThat(DevicePrefixes.of("\u00e9".repeat(64)).values()).hasSize(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DevicePrefixes.of(
                        Stream.concat(most.stream(), Stream.of("x")).toList()))
                .withMessageContaining("this has 101");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DevicePrefixes.of("\u00e9".repeat(64) + "/"))
                .withMessageContaining("129 bytes");
    }
}
