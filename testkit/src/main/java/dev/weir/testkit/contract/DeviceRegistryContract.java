package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.AWKWARD_IDS;
import static dev.weir.testkit.contract.Samples.AWKWARD_TEXT;
import static dev.weir.testkit.contract.Samples.METER;
import static dev.weir.testkit.contract.Samples.NOW;
import static dev.weir.testkit.contract.Samples.PUMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceChange;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.device.Via;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@link DeviceRegistry} promises, with a cache or without. */
public interface DeviceRegistryContract extends Fixture {
    /** Returns the port as it is now open. Any thread may ask. */
    DeviceRegistry registry();

    @Test
    default void changesAreTheSameReadDownwards() {
        assertThat(registry().changesUpTo(Long.MAX_VALUE, 10)).isEmpty();
        for (String id : List.of("a", "b", "c")) {
            registry().save(DeviceId.of(id), device -> device, Samples.NOW);
        }
        registry().remove(DeviceId.of("a"), Long.MAX_VALUE, Samples.NOW);

        List<DeviceChange> changes = registry().changesAfter(0, 10);
        assertThat(registry().changesUpTo(Long.MAX_VALUE, 2)).containsExactly(changes.get(2), changes.get(1));
        assertThat(registry().changesUpTo(changes.get(1).revision(), 10))
                .containsExactly(changes.get(1), changes.get(0));
    }

    @Test
    default void savingCreatesADeviceAndThenChangesIt() {
        assertThat(registry().findAll(Set.of())).isEmpty();
        assertThat(find(METER)).isEmpty();
        Device named = Device.plain(METER, NOW).withName("cellar");

        assertThat(registry().save(METER, device -> device.withName("cellar"), NOW))
                .isEqualTo(new DeviceRegistry.Saved(named, true));
        assertThat(find(METER)).contains(named);
        assertThat(registry().save(METER, device -> device.withEnabled(false), NOW + 1))
                .isEqualTo(new DeviceRegistry.Saved(named.withEnabled(false), false));
        assertThat(registry().findAll(Set.of(METER, PUMP))).isEqualTo(Map.of(METER, named.withEnabled(false)));
    }

    @Test
    default void devicesAndTheirChangesSurviveReopeningWithEachFieldExact() {
        Device largest = Device.plain(METER, NOW)
                .withName("n".repeat(Device.MAX_NAME_BYTES))
                .withSecret("s3cret")
                .withVia("v".repeat(Via.MAX_BYTES))
                .withEnabled(false)
                .withMinIntervalMs(Device.MAX_MIN_INTERVAL_MS)
                .withAttributesJson("{\"a\": \"" + "x".repeat(Device.MAX_ATTRIBUTES_BYTES - 9) + "\"}");
        Device awkward = Device.plain(PUMP, 0).withName(AWKWARD_TEXT).withAttributesJson("{ \"b\":1.10, \"a\":\"📡\"}");
        Device blank = Device.plain(DeviceId.of("valve"), NOW).withName("");
        registry().save(METER, device -> largest, NOW);
        registry().registerAbsent(List.of(awkward, blank), NOW);
        List<DeviceChange> changes = changesAfter(0);

        reopen();

        assertThat(listAll(10)).containsExactly(largest, awkward, blank);
        assertThat(changesAfter(0)).hasSize(3).isEqualTo(changes);
        Device cleared = registry()
                .save(METER, device -> device.withName(null).withSecret(null), NOW)
                .device();
        assertThat(changesAfter(changes.get(2).revision()))
                .extracting(DeviceChange::device)
                .containsExactly(cleared);
    }

    @Test
    default void idsThatDifferInAnyByteAreDifferentDevicesListedInByteOrder() {
        List<Device> devices =
                AWKWARD_IDS.stream().sorted().map(id -> Device.plain(id, NOW)).toList();
        registry().registerAbsent(List.of(Device.plain(DeviceId.of("aaa"), NOW)), NOW);
        assertThat(registry().findAll(Set.copyOf(AWKWARD_IDS))).containsOnlyKeys(DeviceId.of("aaa"));

        registry().registerAbsent(devices, NOW);

        assertThat(listAll(3)).containsExactlyElementsOf(devices);
        devices.forEach(device -> assertThat(find(device.id())).contains(device));
        registry().remove(DeviceId.of("aaa"), Long.MAX_VALUE, NOW);
        assertThat(listAll(100)).hasSize(devices.size() - 1);
    }

    @Test
    default void thousandsOfDevicesAreRegisteredAndFoundInOneCallEach() {
        Map<DeviceId, Device> fleet = fleet(0, 2500).stream().collect(Collectors.toMap(Device::id, device -> device));

        registry().registerAbsent(fleet.values(), NOW);

        assertThat(registry().findAll(fleet.keySet())).isEqualTo(fleet);
        assertThat(changesAfter(0)).hasSize(2500);
    }

    @Test
    default void aChangeThatThrowsChangesNothing() {
        registry().save(METER, UnaryOperator.identity(), NOW);

        for (DeviceId id : List.of(METER, PUMP)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> registry().save(id, device -> device.withMinIntervalMs(-1), NOW));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry().save(METER, device -> Device.plain(PUMP, NOW), NOW));

        assertThat(listAll(10)).containsExactly(Device.plain(METER, NOW));
    }

    @Test
    default void repeatingARegistryWriteChangesNothingMore() {
        DeviceId gone = DeviceId.of("gone");
        registry().save(gone, UnaryOperator.identity(), NOW);
        long revision = registry().lastRevision();
        Runnable writes = () -> {
            registry().save(METER, device -> device.withName("cellar"), NOW);
            registry().registerAbsent(List.of(Device.plain(METER, NOW + 1), Device.plain(PUMP, NOW)), NOW);
            registry().registerAbsent(List.of(), NOW);
            registry().remove(gone, revision, NOW);
        };
        writes.run();
        List<DeviceChange> changes = changesAfter(0);

        writes.run();

        assertThat(changesAfter(0)).isEqualTo(changes);
        assertThat(listAll(10)).containsExactly(Device.plain(METER, NOW).withName("cellar"), Device.plain(PUMP, NOW));
    }

    @Test
    default void aRemovedDeviceLeavesOnlyItsIdAndOneRegisteredLaterIsSpared() {
        registry().save(METER, device -> device.withName("cellar").withSecret("s3cret"), NOW);
        long revision = registry().lastRevision();
        registry().remove(METER, revision, NOW);

        assertThat(find(METER)).isEmpty();
        assertThat(listAll(10)).isEmpty();
        assertThat(changesAfter(0))
                .extracting(DeviceChange::id, DeviceChange::device)
                .containsExactly(tuple(METER, null));

        assertThat(registry().save(METER, UnaryOperator.identity(), NOW + 1).created())
                .isTrue();
        registry().remove(METER, revision, NOW + 2);
        assertThat(find(METER)).contains(Device.plain(METER, NOW + 1));

        registry().remove(METER, registry().lastRevision(), NOW - 1);
        registry().registerAbsent(List.of(Device.plain(METER, NOW + 2)), NOW + 2);
        assertThat(find(METER)).contains(Device.plain(METER, NOW + 2));
    }

    @Test
    default void aDeviceIsSavedUnlessItsIdWasChangedOrRemovedAfterTheRevision() {
        DeviceId valve = DeviceId.of("valve");
        DeviceId fresh = DeviceId.of("fresh");
        registry().registerAbsent(List.of(Device.plain(METER, NOW), Device.plain(PUMP, NOW)), NOW);
        long revision = registry().lastRevision();
        registry().save(PUMP, device -> device.withName("cellar"), NOW);
        registry().remove(valve, revision, NOW);

        List<Device> changed = Stream.of(fresh, METER, PUMP, valve)
                .map(id -> Device.plain(id, NOW).withVia("http"))
                .toList();
        assertThat(registry().saveUnlessChanged(changed, revision, NOW)).isEqualTo(2);

        assertThat(listAll(10))
                .containsExactly(
                        changed.get(0), changed.get(1), Device.plain(PUMP, NOW).withName("cellar"));
        assertThat(changesAfter(0)).allMatch(change -> registry().timelineEnd(change.timeline()) >= change.revision());
    }

    @Test
    default void changesAreInOrderAndHoldOnlyEachDevicesLatest() {
        registry().save(METER, UnaryOperator.identity(), NOW);
        registry().save(PUMP, UnaryOperator.identity(), NOW + 1);
        registry().save(METER, device -> device.withName("cellar"), NOW + 2);

        List<DeviceChange> changes = changesAfter(0);

        assertThat(changes)
                .extracting(DeviceChange::changedAtMs, DeviceChange::device)
                .containsExactly(
                        tuple(NOW + 1, Device.plain(PUMP, NOW + 1)),
                        tuple(NOW + 2, Device.plain(METER, NOW).withName("cellar")));
        assertThat(registry().changesAfter(0, 1)).containsExactly(changes.get(0));
        assertThat(changesAfter(changes.get(0).revision())).containsExactly(changes.get(1));
    }

    @Test
    default void aCachedAnswerIsNeverOlderThanThisRegistrysOwnWrites() {
        List<Runnable> writes = List.of(
                () -> registry().refresh(),
                () -> registry().registerAbsent(List.of(Device.plain(METER, NOW)), NOW),
                () -> registry().save(METER, device -> device.withEnabled(false), NOW),
                () -> registry().remove(METER, Long.MAX_VALUE, NOW));

        for (Runnable write : writes) {
            write.run();
            DeviceRegistry.Cached cached = registry().cached(METER);
            Device listed = listAll(10).stream().findFirst().orElse(null);
            assertThat(cached).isIn(DeviceRegistry.Cached.MISS, new DeviceRegistry.Cached(true, listed));
            assertThat(find(METER)).isEqualTo(Optional.ofNullable(listed));
        }
    }

    @Test
    default void concurrentSavesLoseNoUpdateAndAFollowerOfChangesMissesNone() {
        var created = new AtomicInteger();
        var follower = new RegistryFollower(registry());

        Race.runBeside(follower::catchUp, 4, writer -> {
            for (int i = 0; i < 4; i++) {
                DeviceRegistry.Saved saved = registry().save(METER, DeviceRegistryContract::counted, NOW);
                created.addAndGet(saved.created() ? 1 : 0);
                registry().save(DeviceId.of(writer + "-" + i), UnaryOperator.identity(), NOW);
            }
        });

        assertThat(created).hasValue(1);
        assertThat(find(METER).map(Device::minIntervalMs)).contains(16L);
        assertThat(follower.catchUp())
                .extracting(DeviceChange::device)
                .hasSize(17)
                .isEqualTo(listAll(100));
    }

    @Test
    default void aSaveThatStartsDuringAnotherLosesNoUpdate() {
        registry().save(METER, UnaryOperator.identity(), NOW);

        Interleaving.each(race -> {
            race.run(2, thread -> registry().save(METER, DeviceRegistryContract::counted, NOW));

            assertThat(find(METER).map(Device::minIntervalMs)).contains(2L * (race.round() + 1));
        });
    }

    @Test
    default void aFollowerMissesNoRegistrationThatCommitsLate() {
        aFollowerMissesNoLate(round -> registry().registerAbsent(Pause.in(fleet(2 * round, 2)), NOW));
    }

    @Test
    default void aFollowerMissesNoBulkSaveThatCommitsLate() {
        aFollowerMissesNoLate(round ->
                registry().saveUnlessChanged(Pause.in(fleet(2 * round, 2)), Long.MAX_VALUE, NOW));
    }

    @Test
    default void aFollowerMissesNoSaveThatCommitsLate() {
        aFollowerMissesNoLate(round -> registry().save(METER, DeviceRegistryContract::counted, NOW));
    }

    @Test
    default void aFollowerMissesNoRemovalThatCommitsLate() {
        aFollowerMissesNoLate(round -> registry().remove(DeviceId.of("gone-" + round), Long.MAX_VALUE, NOW));
    }

    @Test
    default void aFollowerMissesNoLargeRegistrationThatSavesOvertake() {
        var follower = new RegistryFollower(registry());
        var registered = new AtomicInteger();
        changeAnotherDeviceAndFollow(follower);

        Race.overtake(
                () -> fleet(registered.getAndAdd(2500), 2500),
                devices -> registry().registerAbsent(devices, NOW),
                () -> changeAnotherDeviceAndFollow(follower));

        follower.assertMissedNothing();
    }

    private void aFollowerMissesNoLate(IntConsumer writeOfRound) {
        var follower = new RegistryFollower(registry());

        Interleaving.each(race -> {
            race.run(() -> writeOfRound.accept(race.round()), () -> changeAnotherDeviceAndFollow(follower));

            follower.assertMissedNothing();
        });
    }

    /** From its second time this is an update, which no gap lock of another write can hold up. */
    private void changeAnotherDeviceAndFollow(RegistryFollower follower) {
        registry().save(PUMP, DeviceRegistryContract::counted, NOW);
        follower.catchUp();
    }

    /** Uses a field as a counter of saves. */
    private static Device counted(Device device) {
        Pause.here();
        return device.withMinIntervalMs(device.minIntervalMs() + 1);
    }

    private static List<Device> fleet(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(n -> Device.plain(DeviceId.of("meter-" + n), NOW))
                .toList();
    }

    private Optional<Device> find(DeviceId id) {
        return Optional.ofNullable(registry().findAll(Set.of(id)).get(id));
    }

    private List<Device> listAll(int pageSize) {
        var all = new ArrayList<Device>();
        for (int step = 0; ; step = Driver.next(step)) {
            List<Device> page = registry()
                    .list(all.isEmpty() ? null : all.get(all.size() - 1).id(), pageSize);
            assertThat(page).hasSizeLessThanOrEqualTo(pageSize);
            if (page.isEmpty()) {
                return all;
            }
            all.addAll(page);
        }
    }

    private List<DeviceChange> changesAfter(long revision) {
        var all = new ArrayList<DeviceChange>();
        long last = revision;
        while (true) {
            List<DeviceChange> page = registry().changesAfter(last, 1000);
            if (page.isEmpty()) {
                return all;
            }
            for (DeviceChange change : page) {
                assertThat(change.revision()).isGreaterThan(last);
                last = change.revision();
            }
            all.addAll(page);
        }
    }
}
