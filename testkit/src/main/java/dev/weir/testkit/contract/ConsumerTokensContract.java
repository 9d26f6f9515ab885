package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DevicePrefixes;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.feed.Scope;
import dev.weir.domain.lease.Fence;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@link ConsumerTokens} promises. */
public interface ConsumerTokensContract extends StorageFixture {

    @Test
    default void tokensAreKeptFoundByTheirHashAndListedByExactName() {
        Set<FeedName> most = IntStream.range(0, ConsumerToken.MAX_FEEDS)
                .mapToObj(n -> FeedName.of("f".repeat(61) + n))
                .collect(Collectors.toSet());
        var writer = new ConsumerToken("Billing", ConsumerToken.hash("w"), Scope.ofFeeds(Set.of(), most), NOW + 1);
        ConsumerToken reader = token("billing", "r");

        assertThat(tokens().add(reader)).isTrue();
        assertThat(tokens().add(writer)).isTrue();
        reopen();

        assertThat(tokens().list()).containsExactly(writer, reader);
        assertThat(tokens().find(reader.secretHash())).contains(reader);
        assertThat(tokens().find(ConsumerToken.hash("wrong"))).isEmpty();
    }

    @Test
    default void aTokenKeepsItsExactPrefixesAndWhetherItIsAMonitor() {
        String[] awkward = {"a,b", "a%2Cb", "a+b ", "\0", "line\n", "Caf\u00e9/\uD83D\uDE00"};
        String[] longest = IntStream.range(0, DevicePrefixes.MAX_PREFIXES)
                .mapToObj(n -> "/".repeat(DeviceId.MAX_BYTES - 2) + n)
                .toArray(String[]::new);
        List<ConsumerToken> added = List.of(
                new ConsumerToken("a", ConsumerToken.hash("a"), Scope.ofDevices(awkward), NOW),
                new ConsumerToken("b", ConsumerToken.hash("b"), Scope.ofDevices(longest), NOW),
                new ConsumerToken("c", ConsumerToken.hash("c"), Scope.MONITOR, NOW));

        added.forEach(tokens()::add);
        reopen();

        assertThat(tokens().list()).isEqualTo(added);
        assertThat(tokens().find(ConsumerToken.hash("a"))).contains(added.get(0));
    }

    @Test
    default void aConfinedScanFindsTheSubjectsThatStartWithExactlyItsPrefixes() {
        String highest = Character.toString(Character.MAX_CODE_POINT);
        List<String> ids = Stream.concat(
                        Samples.AWKWARD_IDS.stream().map(DeviceId::value),
                        Stream.of(
                                "aab", "a\1", "\uD7FFa", "\uE000", "\uFFFFa", highest + "a", "a" + highest + "a", "b"))
                .distinct()
                .toList();
        Driver driver = Driver.of(this);
        driver.store(ids.stream().map(id -> Samples.message(DeviceId.of(id), 1)).toList());
        LatestReadings latest = storage().latest();
        latest.publish(latest.readingsAfter(0, ids.size()), 1, NOW, Fence.NONE);
        Stream<DevicePrefixes> single = Stream.of(
                        "a", "aaa", "aaa ", "aaa\0", "A", "a_", "a%", "%", "\uD7FF", "\uFFFF", highest, "a" + highest)
                .map(DevicePrefixes::of);

        Stream.concat(single, Stream.of(DevicePrefixes.of("aa", "aaa", "b"))).forEach(prefixes -> {
            for (FeedName feed : List.of(FeedName.READINGS, FeedName.LATEST)) {
                assertThat(driver.contents(feed, Filter.ALL.confinedTo(prefixes)))
                        .as("%s of %s", prefixes, feed)
                        .map(Content::subject)
                        .containsExactlyInAnyOrderElementsOf(
                                ids.stream().filter(prefixes::covers).toList());
                assertThat(driver.contents(feed, new Filter("aab", null, prefixes)))
                        .hasSize(prefixes.covers("aab") ? 1 : 0);
            }
        });
    }

    @Test
    default void ofTokensWithOneNameOnlyTheFirstIsAdded() {
        Interleaving.each(race -> {
            var added = new CopyOnWriteArrayList<ConsumerToken>();

            race.run(4, thread -> {
                ConsumerToken token = token("billing", "secret " + thread);
                if (tokens().add(token)) {
                    added.add(token);
                }
            });

            assertThat(tokens().list()).hasSize(1).isEqualTo(added);
            tokens().remove("billing");
        });
    }

    @Test
    default void aRemovedTokenIsNotFoundAndFreesItsName() {
        tokens().add(token("billing", "old"));

        assertThat(tokens().remove("BILLING")).isFalse();
        assertThat(tokens().remove("billing")).isTrue();
        assertThat(tokens().remove("billing")).isFalse();

        assertThat(tokens().add(token("billing", "new"))).isTrue();
        assertThat(tokens().find(ConsumerToken.hash("old"))).isEmpty();
    }

    private static ConsumerToken token(String name, String secret) {
        return new ConsumerToken(
                name, ConsumerToken.hash(secret), Scope.ofFeeds(Set.of(ORDERS, FeedName.LATEST), Set.of()), NOW);
    }

    private ConsumerTokens tokens() {
        return storage().tokens();
    }
}
