package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.assertRefused;
import static dev.weir.application.SteppedWeir.message;
import static dev.weir.domain.reception.Receipt.Accepted.CARRY_ON;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.device.Via;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Receipt.Refused.Reason;
import dev.weir.domain.reception.Sender;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.Fault;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnknownDevicesTest {
    private static final DeviceId STRANGER = DeviceId.of("stranger");
    private static final Message FIRST = message(STRANGER, 1);
    private static final Message SECOND = message(STRANGER, 2);

    private final SteppedWeir node = new SteppedWeir();

    @Test
    void byDefaultAStrangerIsAcknowledgedAndKeptInQuarantine() {
        assertThat(node.send(FIRST, SECOND)).isEqualTo(CARRY_ON);

        assertThat(node.stored()).isEmpty();
        assertThat(node.weir.quarantine().list(null, 10))
                .extracting(Quarantine.Group::device, Quarantine.Group::reason, Quarantine.Group::messages)
                .containsExactly(tuple(STRANGER, QuarantineReason.UNKNOWN_DEVICE, 2L));
    }

    @Test
    void aDeviceIsAcceptedOnceItIsRegisteredAndItsEarlierMessageCanBeReleased() {
        node.send(FIRST);
        node.weir.devices().register(STRANGER);

        node.send(SECOND);
        assertThat(node.stored()).containsExactly(SECOND);

        assertThat(node.weir.quarantine().release(STRANGER)).isEqualTo(new Tally(1, 0, -1, 0, 0));
        assertThat(node.stored()).containsExactly(SECOND, FIRST);
    }

    @Test
    void registeringManyAtOnceLeavesThoseThatAreRegisteredAsTheyAre() {
        Devices devices = node.weir.devices();
        Device slowed =
                devices.save(METER, device -> device.withMinIntervalMs(5)).device();
        assertThat(devices.findAll(Set.of(METER, STRANGER))).containsOnlyKeys(METER);

        assertThat(devices.registerAll(Set.of(METER, STRANGER)))
                .containsOnlyKeys(METER, STRANGER)
                .containsEntry(METER, slowed)
                .isEqualTo(devices.findAll(Set.of(METER, STRANGER)));
    }

    @Test
    void tooManyDevicesAtOnceAreRefusedAndNoneIsRegistered() {
        Set<DeviceId> ids = IntStream.rangeClosed(0, 100_000)
                .mapToObj(i -> DeviceId.of("d" + i))
                .collect(toSet());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> node.weir.devices().registerAll(ids))
                .withMessage("100001 devices at once are over the limit of 100000");
        assertThat(node.weir.devices().list(null, 10)).extracting(Device::id).containsExactly(METER);
    }

    @Test
    void releasingStoresEachMessageOnceAndDoesNotRegisterTheDevice() {
        node.send(FIRST);
        node.send(FIRST);

        node.weir.quarantine().release(STRANGER);

        assertThat(node.totals()).isEqualTo(new Tally(1, 1, 0, 0, 0));
        assertThat(node.weir.devices().find(STRANGER)).isEmpty();
    }

    @Test
    void droppingCountsWhatItDeletesAndSparesOtherDevices() {
        node.send(FIRST, SECOND);
        node.send(message(DeviceId.of("other"), 1));

        assertThat(node.weir.quarantine().drop(STRANGER)).isEqualTo(2);

        assertThat(node.totals()).isEqualTo(new Tally(0, 0, 1, 0, 2));
    }

    @Test
    void underTheRefusePolicyAStrangerKeepsItsData() {
        SteppedWeir strict = node.another(builder -> builder.unknownDevices(UnknownDevicePolicy.REFUSE));

        assertRefused(strict.send(FIRST), Reason.UNKNOWN_DEVICE);

        assertThat(node.storage.calls("staging.append") + strict.storage.calls("staging.append"))
                .isZero();
    }

    @Test
    void underTheRegisterPolicyAStrangerBecomesAPlainDevice() {
        node.another(builder -> builder.unknownDevices(UnknownDevicePolicy.REGISTER))
                .send(FIRST);

        assertThat(node.stored()).containsExactly(FIRST);
        assertThat(node.weir.devices().find(STRANGER))
                .contains(Device.plain(STRANGER, ManualClock.START_MS).withVia(Via.HOST));
    }

    @Test
    void aFullQuarantineRefusesStrangersUntilThereIsRoom() {
        SteppedWeir small = node.another(builder -> builder.maxQuarantined(1));
        small.send(FIRST);

        assertRefused(small.send(SECOND), Reason.UNKNOWN_DEVICE);
        assertThat(small.send(message(1))).isEqualTo(CARRY_ON);

        small.weir.quarantine().drop(STRANGER);
        assertThat(small.send(SECOND)).isEqualTo(CARRY_ON);
    }

    @Test
    void quarantineIsLimitedInBytesCountingWhatIsStillStaged() {
        SteppedWeir receiver =
                node.another(builder -> builder.roles(Set.of(Role.RECEIVE)).maxQuarantinedBytes(1500));
        Message large = Message.keyed(STRANGER, "k", Payload.of("", new byte[1000]));
        receiver.send(large);
        receiver.send(large);
        assertRefused(receiver.send(large), Reason.UNKNOWN_DEVICE);

        node.work();
        receiver.work();
        assertRefused(receiver.send(large), Reason.UNKNOWN_DEVICE);
        assertThat(receiver.send(message(1))).isEqualTo(CARRY_ON);

        node.weir.quarantine().drop(STRANGER);
        assertThat(receiver.send(large)).isEqualTo(CARRY_ON);
    }

    @Test
    void strangersAreRefusedFirstAsTheDiskFills() {
        SteppedWeir cramped = node.another(builder -> builder.freeDisk(() -> 199, 100));

        assertRefused(cramped.send(FIRST), Reason.UNKNOWN_DEVICE);
        assertThat(cramped.send(message(1))).isInstanceOf(Receipt.Accepted.class);
    }

    @Test
    void aChangeToADeviceThatHasBeenErasedDoesNotRegisterItAgain() {
        node.storage.once(
                "registry.saveUnlessChanged",
                Fault.before(() -> node.another().weir.devices().erase(METER)));

        assertThat(node.weir.devices().change(METER, device -> device.withMinIntervalMs(5)))
                .isEmpty();
        assertThat(node.weir.devices().find(METER)).isEmpty();
    }

    @Test
    void whatWasStagedBeforeASecretWasSetCannotSlipInAfterwards() {
        SteppedWeir receiver = SteppedWeir.receivingOnly();
        receiver.send(message(1));
        receiver.weir.devices().save(METER, device -> device.withSecret("sesame"));
        receiver.send(Sender.of(METER, "sesame"), message(2));

        receiver.weir.settle();

        assertThat(receiver.stored()).containsExactly(message(2));
        assertThat(receiver.quarantined(METER))
                .extracting(Quarantined::reason)
                .containsExactly(QuarantineReason.UNPROVEN_SENDER);
    }

    @Test
    void whatADeviceHadStagedWhenItWasDisabledGoesToQuarantine() {
        SteppedWeir receiver = SteppedWeir.receivingOnly();
        receiver.send(message(1));
        receiver.weir.devices().save(METER, device -> device.withEnabled(false));

        receiver.weir.settle();

        assertThat(receiver.quarantined(METER))
                .extracting(Quarantined::reason)
                .containsExactly(QuarantineReason.DISABLED_DEVICE);
    }

    @Test
    void allUnknownDevicesAreTakenIntoServiceAThousandAtATimeAndWhatIsNoReadingStays() {
        var fleet = new SteppedWeir();
        for (int i = 0; i < 1100; i++) {
            DeviceId id = DeviceId.of("new-%04d".formatted(i));
            fleet.weir.reception().receive(Sender.of(id, ""), List.of(message(id, 1), message(id, 2)));
        }
        fleet.send(message(1).withDefect("noise"));
        long shown = fleet.memory.quarantine().lastNumber();
        fleet.send(message(STRANGER, 1));

        QuarantineAdmin.Released first = fleet.weir.quarantine().releaseAll(null, null, shown, true);
        QuarantineAdmin.Released rest = fleet.weir.quarantine().releaseAll(first.next(), null, shown, true);

        assertThat(first)
                .isEqualTo(new QuarantineAdmin.Released(
                        999, 999, new Tally(1998, 0, -1998, 0, 0), 1, DeviceId.of("new-0998")));
        assertThat(rest).isEqualTo(new QuarantineAdmin.Released(101, 101, new Tally(202, 0, -202, 0, 0), 1, null));
        assertThat(fleet.weir.devices().find(DeviceId.of("new-1099"))).isPresent();
        assertThat(fleet.weir.devices().find(STRANGER)).isEmpty();
        assertThat(fleet.quarantined(SteppedWeir.METER)).hasSize(1);
    }

    @Test
    void whatCameWithoutTheSecretThatADeviceHasByNowIsReleasedWithAllOnlyByItsReason() {
        var fleet = new SteppedWeir();
        fleet.send(message(STRANGER, 1));
        fleet.weir.devices().save(STRANGER, device -> device.withSecret("s3cret"));
        QuarantineAdmin quarantine = fleet.weir.quarantine();

        assertThat(quarantine.releaseAll(null, null, Long.MAX_VALUE, false).kept())
                .isOne();
        assertThat(quarantine
                        .releaseAll(null, QuarantineReason.UNKNOWN_DEVICE, Long.MAX_VALUE, true)
                        .kept())
                .isOne();
        assertThat(quarantine
                        .releaseAll(null, QuarantineReason.UNKNOWN_DEVICE, Long.MAX_VALUE, false)
                        .kept())
                .isZero();
    }
}
