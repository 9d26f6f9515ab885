package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.ORDERS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.domain.bus.Call;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceChange;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Page;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.Deduplication;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.storage.Storage;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.memory.MemoryStorage;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each adapter here is right unless two calls overlap, and its window is a few instructions wide. Those that call
 * {@link Pause#here} stand for a fixture that marks its commits; the others only read their arguments.
 */
class BrokenRacesTest {
    private static final int RUNS = Integer.getInteger("weir.raceRuns", 3);

    static Stream<Arguments> races() {
        return Stream.of(
                race("anAppendUnderWayIsSeenWholeOrNotAtAll", BrokenRacesTest::stagesBatchByBatch),
                race("aSaveThatStartsDuringAnotherLosesNoUpdate", BrokenRacesTest::savesWithoutALock),
                race("aFollowerMissesNoRegistrationThatCommitsLate", s -> revisesEarly(s, "registerAbsent")),
                race("aFollowerMissesNoBulkSaveThatCommitsLate", s -> revisesEarly(s, "saveUnlessChanged")),
                race("aFollowerMissesNoSaveThatCommitsLate", s -> revisesEarly(s, "save")),
                race("aFollowerMissesNoRemovalThatCommitsLate", s -> revisesEarly(s, "remove")),
                race("ofSettlersThatRaceOnOneCheckpointExactlyOneStores", BrokenRacesTest::checksTheCheckpointEarly),
                race("ofThoseWhoMakeAFeedAtOnceOneIsToldThatItDid", BrokenRacesTest::looksForAFeedThenMakesIt),
                race("ofTokensWithOneNameOnlyTheFirstIsAdded", BrokenRacesTest::looksForATokenThenAddsIt),
                race("ofNodesThatTakeOverAtOnceOneSucceeds", BrokenRacesTest::comparesALeaseThenSetsIt),
                race("sweepersThatOverlapCountEachReadingOnce", BrokenRacesTest::countsThenSweeps),
                race("releasesRacingEachOtherAndASettlerStoreEachMessageOnce", BrokenRacesTest::countsThenReleases),
                race(
                        "anAppendThatCommitsLateIsNeitherSkippedNorRepeated",
                        s -> numbersEarly(s, "feeds.append", ORDERS)),
                race(
                        "aSettlementThatCommitsLateIsNotSkipped",
                        s -> numbersEarly(s, "deduplication.store", FeedName.READINGS)),
                race(
                        "aReleaseThatCommitsLateIsNotSkipped",
                        s -> numbersEarly(s, "quarantine.release", FeedName.READINGS)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("races")
    void theContractRejectsItEachTime(String test, Consumer<Stores> fault) throws NoSuchMethodException {
        Method method = StorageContract.class.getMethod(test);
        for (int run = 0; run < RUNS; run++) {
            var stores = new Stores();
            fault.accept(stores);

            assertThatThrownBy(() -> method.invoke(stores))
                    .cause()
                    .isInstanceOf(AssertionError.class)
                    .hasMessageStartingWith("with ");
        }
    }

    private static Arguments race(String test, Consumer<Stores> fault) {
        return arguments(test, fault);
    }

    private static void stagesBatchByBatch(Stores stores) {
        stores.faulty.always("staging.append", call -> {
            List<StagedBatch> batches = argument(call, 0);
            batches.forEach(batch -> stores.real.staging().append(List.of(batch)));
            return null;
        });
    }

    private static void savesWithoutALock(Stores stores) {
        DeviceRegistry real = stores.real.registry();
        stores.faulty.always("registry.save", call -> {
            DeviceId id = argument(call, 0);
            Device changed = Device.changed(id, real.findAll(Set.of(id)).get(id), argument(call, 1), NOW);
            return real.save(id, device -> changed, NOW);
        });
    }

    private static void checksTheCheckpointEarly(Stores stores) {
        Deduplication real = stores.real.deduplication();
        stores.faulty.always("deduplication.store", call -> {
            Settlement settlement = argument(call, 0);
            if (settlement.checkpointVersion() != real.checkpoint().version()) {
                return Optional.empty();
            }
            BatchId id = settlement.batches().get(0).id();
            List<Arrival> arrivals = settlement.toStore();
            synchronized (stores) {
                return real.store(Settlement.of(real.checkpoint().version(), id, arrivals, List.of(), NOW), Fence.NONE);
            }
        });
    }

    private static void looksForAFeedThenMakesIt(Stores stores) {
        stores.faulty.always("feeds.create", call -> {
            boolean absent = stores.real.feeds().list().stream()
                    .noneMatch(feed -> feed.name().equals(argument(call, 0)));
            Pause.here();
            call.proceed();
            return absent;
        });
    }

    private static void looksForATokenThenAddsIt(Stores stores) {
        stores.faulty.always("tokens.add", call -> {
            boolean absent = stores.real.tokens().list().isEmpty();
            Pause.here();
            call.proceed();
            return absent;
        });
    }

    private static void comparesALeaseThenSetsIt(Stores stores) {
        Leases real = stores.real.leases();
        stores.faulty.always("leases.replace", call -> {
            Lease expected = argument(call, 0);
            boolean unchanged = real.current(expected.duty()).equals(expected);
            Pause.here();
            return unchanged && real.replace(real.current(expected.duty()), argument(call, 1));
        });
    }

    private static void countsThenSweeps(Stores stores) {
        var counted = new AtomicLong();
        stores.faulty.always("erasures.sweep", call -> {
            counted.addAndGet(stores.real.readings().size());
            Pause.here();
            return call.proceed();
        });
        stores.faulty.always("deduplication.totals", call -> new Tally(0, 0, 0, counted.get(), 0));
    }

    private static void countsThenReleases(Stores stores) {
        var countedTwice = new AtomicLong();
        stores.faulty.always("quarantine.release", call -> {
            long counted = stores.real.deduplication().totals().quarantined();
            Pause.here();
            Tally moved = result(call);
            countedTwice.addAndGet(counted + moved.quarantined());
            return moved;
        });
        stores.faulty.always(
                "deduplication.totals",
                call -> stores.real.deduplication().totals().plus(new Tally(0, countedTwice.get(), 0, 0, 0)));
    }

    /** The write takes its revisions, and commits later. */
    private static void revisesEarly(Stores stores, String write) {
        var late = new LateCommits(stores.real.registry()::lastRevision);
        stores.faulty.always("registry." + write, late);
        stores.faulty.always("registry.changesAfter", call -> late.visible(result(call), DeviceChange::revision));
    }

    /** The write takes its positions, and commits later. */
    private static void numbersEarly(Stores stores, String write, FeedName feed) {
        var late = new LateCommits(() -> stores.real.feeds().describe(feed).lastPosition());
        stores.faulty.always(write, late);
        stores.faulty.always("feeds.scan", call -> {
            Page page = result(call);
            return new Page(page.feed(), late.visible(page.entries(), Entry::position), page.scannedTo());
        });
    }

    @SuppressWarnings("unchecked")
    private static <T> T argument(Fault.Call call, int index) {
        return (T) call.arguments().get(index);
    }

    @SuppressWarnings("unchecked")
    private static <T> T result(Fault.Call call) {
        return (T) call.proceed();
    }

    /** Hides the number that a write took last, until a pause point has passed. */
    private static final class LateCommits implements Fault {
        // Not a set: a write of duplicates takes no number, and must not reveal that of another.
        private final Collection<Long> uncommitted = new ConcurrentLinkedQueue<>();
        private final LongSupplier lastNumber;

        LateCommits(LongSupplier lastNumber) {
            this.lastNumber = lastNumber;
        }

        @Override
        public Object instead(Call call) {
            Object result = call.proceed();
            long number = lastNumber.getAsLong();
            uncommitted.add(number);
            Pause.here();
            uncommitted.remove(number);
            return result;
        }

        <T> List<T> visible(List<T> rows, ToLongFunction<T> number) {
            return rows.stream()
                    .filter(row -> !uncommitted.contains(number.applyAsLong(row)))
                    .toList();
        }
    }

    private static final class Stores implements StorageContract {
        final MemoryStorage real = new MemoryStorage();
        final FaultyStorage faulty = new FaultyStorage(real);

        @Override
        public Storage storage() {
            return faulty;
        }

        @Override
        public void reopen() {}
    }
}
