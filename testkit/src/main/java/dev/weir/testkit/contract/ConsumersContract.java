package dev.weir.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerFailure;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Transactions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The contract of {@link ConsumerCursors}, and of advancing through {@link Transactions}. */
public interface ConsumersContract<T> extends TransactionFixture<T> {

    @Test
    default void aCursorMovesOnlyFromWhereItIsAndKeepsItsLastFailure() {
        cursors().create("billing", FeedName.READINGS, at(0));
        cursors().create("billing", FeedName.LATEST, at(9));
        cursors().create("audit", FeedName.LATEST, at(3));
        var failure = new ConsumerFailure("😀".repeat(600), 7, at(1));
        cursors().fail("billing", at(0), new ConsumerFailure("first", 6, null));
        cursors().fail("billing", at(0), failure);
        cursors().fail("billing", at(5), new ConsumerFailure("stale", 8, null));
        assertThat(cursors().advance("billing", at(5), at(6))).isFalse();
        assertThat(cursors().find("billing"))
                .contains(new ConsumerState("billing", FeedName.READINGS, at(0), 2, failure));

        assertThat(cursors().advance("billing", at(0), at(2))).isTrue();
        reopen();

        assertThat(cursors().list())
                .containsExactly(
                        new ConsumerState("audit", FeedName.LATEST, at(3), 0, null),
                        new ConsumerState("billing", FeedName.READINGS, at(2), 0, failure));
        assertThat(cursors().remove("audit")).isTrue();
        assertThat(cursors().remove("audit")).isFalse();
        assertThat(cursors().advance("audit", at(3), at(4))).isFalse();
        assertThat(cursors().find("audit")).isEmpty();
    }

    @Test
    default void aLeaseHasOneHolderUntilItLapses() {
        cursors().create("billing", FeedName.READINGS, at(0));

        assertThat(cursors().lease("billing", 1, 100_000, 110_000)).isTrue();
        assertThat(cursors().lease("billing", 2, 109_999, 120_000)).isFalse();
        assertThat(cursors().lease("billing", 1, 105_000, 115_000)).isTrue();
        assertThat(cursors().lease("billing", 2, 115_000, 125_000)).isTrue();
        assertThat(cursors().lease("billing", 1, 1_000, 11_000))
                .as("after the clock went back")
                .isTrue();
        assertThat(cursors().lease("none", 1, 0, 1)).isFalse();
    }

    @Test
    default void theWorkAndTheCursorCommitTogetherOrNotAtAll() {
        cursors().create("billing", FeedName.READINGS, at(0));
        var thrown = new IllegalArgumentException("the handler's");

        assertThatThrownBy(() -> transactions().advance("billing", at(0), at(1), transaction -> {
                    write(transaction, "failed");
                    throw thrown;
                }))
                .isSameAs(thrown);
        assertThat(advanceWriting(at(0), at(2), "kept")).isTrue();
        assertThat(advanceWriting(at(0), at(2), "stale")).isFalse();

        assertThat(written()).containsExactly("kept");
        assertThat(cursors().find("billing").map(ConsumerState::cursor)).contains(at(2));
    }

    @Test
    default void anInstanceThatBeginsWhileAnotherIsAtWorkWritesNothing() {
        cursors().create("billing", FeedName.READINGS, at(0));
        var second = new CompletableFuture<Boolean>();

        boolean first = transactions().advance("billing", at(0), at(1), transaction -> {
            second.completeAsync(() -> advanceWriting(at(0), at(2), "second"), task -> new Thread(task).start());
            // A store without a lock lets the second finish here. One with a lock keeps it waiting.
            second.copy().completeOnTimeout(false, 200, TimeUnit.MILLISECONDS).join();
            write(transaction, "first");
        });

        assertThat(List.of(first, second.join())).containsExactly(true, false);
        assertThat(written()).containsExactly("first");
    }

    @Test
    default void inTheHostsOwnTransactionTheCursorMovesOnlyWithItsCommit() {
        cursors().create("billing", FeedName.READINGS, at(0));
        T undone = begin();
        assertThat(transactions().advance(undone, "billing", at(0), at(1), () -> write(undone, "undone")))
                .isTrue();
        rollBack(undone);
        T kept = begin();
        assertThat(transactions().advance(kept, "billing", at(0), at(2), () -> write(kept, "kept")))
                .isTrue();
        commit(kept);
        T stale = begin();
        assertThat(transactions().advance(stale, "billing", at(0), at(3), () -> write(stale, "stale")))
                .isFalse();
        commit(stale);

        assertThat(written()).containsExactly("kept");
        assertThat(cursors().find("billing").map(ConsumerState::cursor)).contains(at(2));
    }

    private boolean advanceWriting(Cursor from, Cursor to, String value) {
        return transactions().advance("billing", from, to, transaction -> write(transaction, value));
    }

    private ConsumerCursors cursors() {
        return storage().consumers().orElseThrow();
    }

    private static Cursor at(long position) {
        return new Cursor(-7, position, -9);
    }
}
