package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.MIB;
import static dev.weir.testkit.contract.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.staging.Backlog;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.staging.Staging;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@link Staging} promises. */
public interface StagingContract extends Fixture {
    /** Returns the port as it is now open. Any thread may ask. */
    Staging staging();

    @Test
    default void batchesStayStagedUntilTheyAreReleased() {
        assertThat(staging().oldest(1000, MIB)).isEmpty();
        assertThat(staging().backlog()).isEqualTo(Backlog.EMPTY);

        staging().append(List.of(batch(1), batch(2)));

        assertThat(staging().oldest(1, MIB)).containsExactly(batch(1));
        assertThat(staging().oldest(1, MIB)).containsExactly(batch(1));
        assertThat(drain()).containsExactly(batch(1), batch(2));
        assertThat(staging().backlog()).isEqualTo(Backlog.EMPTY);
    }

    @Test
    default void batchesComeBackExactAndInTheOrderOfTheirIdsBytes() {
        List<StagedBatch> inOrder = List.of(
                new StagedBatch(new BatchId(0, 0), 1, 0, new byte[] {0, 0, ' '}),
                new StagedBatch(new BatchId(0, 'A'), 1, -1, Samples.bytes(256)),
                new StagedBatch(new BatchId(0, 'a'), 65_535, NOW, Samples.bytes(70_000)),
                new StagedBatch(new BatchId(0, -1), 1, NOW, new byte[] {-1}),
                new StagedBatch(new BatchId(Long.MAX_VALUE, 1), 1, Long.MAX_VALUE, Samples.bytes(1)),
                new StagedBatch(new BatchId(Long.MIN_VALUE, 1), 1, Long.MIN_VALUE, Samples.bytes(2)));
        var shuffled = new ArrayList<>(inOrder);
        Collections.reverse(shuffled);

        staging().append(shuffled);

        assertThat(drain()).containsExactlyElementsOf(inOrder);
    }

    @Test
    default void theLargestBatchThatTheCoreMakesComesBackExact() {
        var largest = new StagedBatch(new BatchId(1, 1), 4, NOW, Samples.bytes(13 * MIB));

        staging().append(List.of(largest));

        assertThat(drain()).containsExactly(largest);
    }

    @Test
    default void aBatchThatCommitsAfterHigherIdsWereSettledIsStillFound() {
        staging().append(List.of(batch(8), batch(9)));
        assertThat(drain()).containsExactly(batch(8), batch(9));

        staging().append(List.of(batch(10)));
        staging().append(List.of(batch(3)));

        assertThat(drain()).containsExactly(batch(3), batch(10));
    }

    @Test
    default void aReadOfStagingStopsAtEitherLimitButReturnsAtLeastOneBatch() {
        List<StagedBatch> batches =
                IntStream.range(0, 10).mapToObj(StagingContract::batch).toList();
        staging().append(batches);

        assertThat(staging().oldest(1, 1)).containsExactly(batches.get(0));
        for (List<StagedBatch> read :
                List.of(staging().oldest(25, MIB), staging().oldest(1000, 250))) {
            assertThat(read).hasSizeBetween(1, 3).isEqualTo(batches.subList(0, read.size()));
        }
    }

    @Test
    default void aReleaseRemovesOnlyItsBatchesAndMayBeRepeated() {
        List<StagedBatch> batches =
                IntStream.range(0, 2500).mapToObj(StagingContract::batch).toList();
        staging().append(batches);
        List<BatchId> released = Samples.joined(ids(batches.subList(1, 2499)), List.of(new BatchId(0, 2)));

        staging().release(released);
        staging().release(released);
        staging().release(List.of());

        assertThat(staging().backlog().messages()).isEqualTo(20);
        assertThat(drain()).containsExactly(batch(0), batch(2499));
    }

    @Test
    default void theBacklogCountsMessagesAndKnowsTheEarliestReceiptWhateverItsBatchsId() {
        var early = new StagedBatch(new BatchId(9, 1), 7, NOW - 5000, Samples.bytes(1));
        staging().append(List.of(batch(1), batch(2), early));
        assertThat(staging().backlog()).isEqualTo(new Backlog(27, OptionalLong.of(NOW - 5000)));

        staging().release(List.of(early.id()));

        assertThat(staging().backlog()).isEqualTo(new Backlog(20, OptionalLong.of(NOW + 1)));
    }

    @Test
    default void theBoundariesHoldEachWritersLowestAndHighestStagedId() {
        assertThat(staging().boundaries()).isEmpty();
        List<StagedBatch> others = Stream.of(
                        new BatchId(2, 0), new BatchId(2, -1), new BatchId(3, -1), new BatchId(3, 256))
                .map(id -> new StagedBatch(id, 1, NOW, Samples.bytes(1)))
                .toList();
        staging().append(Samples.joined(List.of(batch(0), batch(1), batch(4), batch(5)), others));
        staging().release(List.of(batch(0).id()));

        assertThat(staging().boundaries())
                .contains(batch(1).id(), batch(5).id())
                .containsAll(ids(others))
                .doesNotContain(batch(0).id());
    }

    @Test
    default void appendsAndReleasesSurviveReopening() {
        staging().append(List.of(batch(1), batch(2), batch(3)));
        staging().release(List.of(batch(2).id()));

        reopen();

        assertThat(staging().backlog()).isEqualTo(new Backlog(20, OptionalLong.of(NOW + 1)));
        assertThat(drain()).containsExactly(batch(1), batch(3));
    }

    @Test
    default void aSettlerBesideSeveralWritersGetsEachBatchOnceAndSeesOnlyWholeAppends() {
        var settled = new ArrayList<StagedBatch>();
        Runnable settler = () -> {
            assertThat((staging().backlog().messages() / 10 + settled.size()) % 2)
                    .as("batches of half an append")
                    .isZero();
            settled.addAll(drain());
        };

        Race.runBeside(settler, 4, writer -> {
            for (int i = 0; i < 10; i += 2) {
                staging().append(List.of(batch(10 * writer + i), batch(10 * writer + i + 1)));
            }
        });

        assertThat(settled)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 40).mapToObj(StagingContract::batch).toList());
    }

    @Test
    default void anAppendUnderWayIsSeenWholeOrNotAtAll() {
        Interleaving.each(race -> {
            List<StagedBatch> both = List.of(batch(2 * race.round()), batch(2 * race.round() + 1));

            race.run(() -> staging().append(Pause.in(both)), () -> {
                assertThat(staging().oldest(1000, MIB)).isIn(List.of(), both);
                assertThat(staging().backlog().messages()).isIn(0L, 20L);
            });

            assertThat(drain()).isEqualTo(both);
        });
    }

    private static StagedBatch batch(int n) {
        return new StagedBatch(new BatchId(n, 1), 10, NOW + n, Samples.bytes(100));
    }

    private static List<BatchId> ids(List<StagedBatch> batches) {
        return batches.stream().map(StagedBatch::id).toList();
    }

    private List<StagedBatch> drain() {
        var drained = new ArrayList<StagedBatch>();
        for (int step = 0; ; step = Driver.next(step)) {
            List<StagedBatch> oldest = staging().oldest(1000, MIB);
            if (oldest.isEmpty()) {
                return drained;
            }
            drained.addAll(oldest);
            staging().release(ids(oldest));
        }
    }
}
