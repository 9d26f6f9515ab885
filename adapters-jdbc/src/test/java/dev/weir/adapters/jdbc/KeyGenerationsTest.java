package dev.weir.adapters.jdbc;

import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A keyed resend is recognised whichever generation has its key, and whatever state that generation's filter is in. */
class KeyGenerationsTest {
    private static final int GENERATION = 1_000;
    private static final int OVER_A_GENERATION = 1_200;

    @TempDir
    Path folder;

    private TestStore store;
    private KeyUpkeep upkeep;
    private int sends;

    @AfterEach
    void close() {
        store.close();
    }

    @ParameterizedTest
    @EnumSource
    void aResendIsRecognisedAfterEachStepOfUpkeep(Engine engine) {
        open(engine, Long.MAX_VALUE);
        int steps = 0;
        for (int sent = OVER_A_GENERATION; sent <= 3 * OVER_A_GENERATION; sent += OVER_A_GENERATION) {
            assertThat(newAmong("meter", 0, sent)).isEqualTo(OVER_A_GENERATION);
            for (; upkeep.step(Fence.NONE); steps++) {
                assertThat(newAmong("meter", 0, sent)).isZero();
            }
        }

        assertThat(steps).isEqualTo(6);
        assertThat(generations()).map(KeyGeneration::hasFilter).containsExactly(true, true, true, false);
    }

    @ParameterizedTest
    @EnumSource
    void aFilterOfManyPartsHasEachKeyAndKeepsNewOnesOut(Engine engine) {
        open(engine, Long.MAX_VALUE);
        newAmong("meter", 0, OVER_A_GENERATION);
        upkeep.step(Fence.NONE);
        store.execute("update key_generations set part_count = 23");

        for (int built : new int[] {10, 20, 23}) {
            upkeep.step(Fence.NONE);
            assertThat(generations().get(0).partsBuilt()).isEqualTo(built);
            assertThat(newAmong("meter", 0, OVER_A_GENERATION)).isZero();
        }

        List<Fingerprint> unknown = messages("other", 0, 1_000).stream()
                .map(message -> ReadingKeys.key(message.device(), message.fingerprint()))
                .toList();
        KeyGeneration closed = generations().get(0);
        List<Fingerprint> searched = database().read(transaction -> closed.candidates(transaction, unknown));
        assertThat(searched).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void erasedKeysAreForgottenInEachGenerationAndAnEmptyOneIsDropped(Engine engine) {
        open(engine, Long.MAX_VALUE);
        newAmong("gone", 0, OVER_A_GENERATION);
        finishUpkeep();
        newAmong("gone", OVER_A_GENERATION, 1_300);
        newAmong("kept", 0, OVER_A_GENERATION);
        finishUpkeep();
        newAmong("gone", 1_300, 1_400);

        store.sweep("gone");
        finishUpkeep();

        assertThat(generations()).map(KeyGeneration::number).containsExactly(1, 2);
        assertThat(count("key_filters")).isEqualTo(1);
        assertThat(count("reading_keys") + count("later_keys")).isEqualTo(OVER_A_GENERATION);
        assertThat(newAmong("kept", 0, OVER_A_GENERATION)).isZero();
    }

    @Test
    void aKeyStoredJustBeforeItsGenerationClosesIsInTheFilter() {
        open(Engine.SQLITE, Long.MAX_VALUE);
        newAmong("meter", 0, OVER_A_GENERATION);
        Database.Change closing = upkeep.plan().orElseThrow();
        newAmong("late", 0, 10);

        database().update(closing);
        finishUpkeep();

        assertThat(generations().get(0).hasFilter()).isTrue();
        assertThat(newAmong("late", 0, 10)).isZero();
    }

    @Test
    void aStepThatAnotherNodeHasTakenMeanwhileChangesNothing() {
        open(Engine.SQLITE, Long.MAX_VALUE);
        newAmong("meter", 0, OVER_A_GENERATION);
        for (int step = 0; step < 2; step++) {
            Database.Change overtaken = upkeep.plan().orElseThrow();
            upkeep.step(Fence.NONE);
            List<KeyGeneration> before = generations();

            database().update(overtaken);

            assertThat(generations()).isEqualTo(before);
        }
    }

    @Test
    void whereAnotherFilterWouldNotFitTheYoungGenerationStaysOpenUntilOneIsDropped() {
        open(Engine.SQLITE, 1);
        newAmong("first", 0, OVER_A_GENERATION);
        finishUpkeep();
        newAmong("second", 0, 2 * GENERATION);

        assertThat(upkeep.step(Fence.NONE)).isFalse();
        assertThat(newAmong("second", 0, 2 * GENERATION)).isZero();

        store.sweep("first");
        finishUpkeep();
        assertThat(generations()).map(KeyGeneration::number).containsExactly(1, 2);
    }

    @Test
    void aFilterInMemoryIsNotUsedForTheSameGenerationOfARestoredStore() {
        open(Engine.SQLITE, Long.MAX_VALUE);
        newAmong("meter", 0, OVER_A_GENERATION);
        finishUpkeep();
        assertThat(newAmong("meter", 0, 10)).isZero();

        store.execute("delete from key_filters");
        store.execute("delete from key_generations");
        store.execute("update ledger set key_generation = 0");
        newAmong("after", 0, 10);
        finishUpkeep();

        assertThat(newAmong("after", 0, 10)).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aCopyOnAnotherEngineKnowsTheKeysOfEachGeneration(Engine engine) throws Exception {
        open(Engine.SQLITE, Long.MAX_VALUE);
        for (int sent = OVER_A_GENERATION; sent <= 2 * OVER_A_GENERATION; sent += OVER_A_GENERATION) {
            newAmong("meter", 0, sent);
            finishUpkeep();
        }
        try (TestStore source = store) {
            store = new TestStore(engine, Files.createDirectory(folder.resolve("copy")));
            StoreCopy.copy(source.storage, store.storage, (rows, total) -> {});
        }

        assertThat(generations()).map(KeyGeneration::hasFilter).containsExactly(true, true, false);
        assertThat(newAmong("meter", 0, 2 * OVER_A_GENERATION + 5)).isEqualTo(5);
    }

    @Test
    void housekeepingTakesTheSteps() {
        open(Engine.SQLITE, Long.MAX_VALUE);
        newAmong("meter", 0, OVER_A_GENERATION);
        upkeep.step(Fence.NONE);

        assertThat(store.storage.history().maintain(Fence.NONE)).isTrue();

        assertThat(generations().get(0).hasFilter()).isTrue();
    }

    private void open(Engine engine, long mostParts) {
        store = new TestStore(engine, folder);
        upkeep = new KeyUpkeep(database(), GENERATION, mostParts);
    }

    private void finishUpkeep() {
        for (int steps = 0; upkeep.step(Fence.NONE); steps++) {
            assertThat(steps).isLessThan(20);
        }
    }

    /** Sends the messages with a new time, so that only its key gives a resend away. Returns how many were stored. */
    private long newAmong(String device, int from, int to) {
        long before = store.storage.deduplication().totals().stored();
        long timeMs = START_MS + ++sends;
        store.settle(messages(device, from, to).stream()
                .map(message -> message.withDeviceTime(timeMs))
                .toList());
        return store.storage.deduplication().totals().stored() - before;
    }

    private static List<Message> messages(String device, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(key -> Message.keyed(DeviceId.of(device), "" + key, Payload.json("1")))
                .toList();
    }

    private List<KeyGeneration> generations() {
        return database().read(KeyGeneration::all);
    }

    private long count(String table) {
        return database().read(transaction -> SqliteDialect.number(transaction.sql(), "select count(*) from " + table));
    }

    private Database database() {
        return store.storage.storeDatabase();
    }
}
