package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.FeedName;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@link ConsumerTokens} promises. */
public interface ConsumerTokensContract extends StorageFixture {

    @Test
    default void tokensAreKeptFoundByTheirHashAndListedByExactName() {
        Set<FeedName> most = IntStream.range(0, ConsumerToken.MAX_FEEDS)
                .mapToObj(n -> FeedName.of("f".repeat(61) + n))
                .collect(Collectors.toSet());
        var writer = new ConsumerToken("Billing", ConsumerToken.hash("w"), Set.of(), most, NOW + 1);
        ConsumerToken reader = token("billing", "r");

        assertThat(tokens().add(reader)).isTrue();
        assertThat(tokens().add(writer)).isTrue();
        reopen();

        assertThat(tokens().list()).containsExactly(writer, reader);
        assertThat(tokens().find(reader.secretHash())).contains(reader);
        assertThat(tokens().find(ConsumerToken.hash("wrong"))).isEmpty();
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
        return new ConsumerToken(name, ConsumerToken.hash(secret), Set.of(ORDERS, FeedName.LATEST), Set.of(), NOW);
    }

    private ConsumerTokens tokens() {
        return storage().tokens();
    }
}
