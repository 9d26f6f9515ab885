package dev.weir.testkit.contract;

import static dev.weir.testkit.contract.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.lease.LeaseLostException;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What {@link Leases} promises. */
public interface LeasesContract extends StorageFixture {

    @Test
    default void eachDutyHasItsOwnLeaseWhichIsKept() {
        Lease taken = takeOver(Duty.SETTLING);
        long storeId = leases().storeId();

        reopen();

        assertThat(leases().storeId()).isNotZero().isEqualTo(storeId);
        assertThat(leases().current(Duty.SUBSCRIBING)).isEqualTo(Lease.neverHeld(Duty.SUBSCRIBING));

        assertThat(leases().current(Duty.SETTLING)).isEqualTo(taken);
        assertThat(leases().current(Duty.HOUSEKEEPING)).isEqualTo(Lease.neverHeld(Duty.HOUSEKEEPING));
    }

    @Test
    default void ofNodesThatTakeOverAtOnceOneSucceeds() {
        Interleaving.each(race -> {
            Lease free = leases().current(Duty.SETTLING);
            var winners = new CopyOnWriteArrayList<Lease>();

            race.run(4, node -> {
                Lease mine = free.takenOver(NOW + node, 1000);
                if (leases().replace(free, mine)) {
                    winners.add(mine);
                }
            });

            assertThat(winners).containsExactly(leases().current(Duty.SETTLING));
        });
    }

    @Test
    default void aRenewalDefeatsATakeoverThatDidNotSeeIt() {
        Lease seen = takeOver(Duty.SETTLING);

        assertThat(leases().replace(seen, seen.renewed(NOW + 999))).isTrue();

        assertThat(leases().replace(seen, seen.takenOver(NOW + 1000, 1000))).isFalse();
    }

    @Test
    default void fencedWorkStoresThroughRenewalsAndUntilATakeover() {
        var driver = Driver.of(this);
        Lease lease = takeOver(Duty.SETTLING);
        leases().replace(lease, lease.renewed(NOW + 1));
        takeOver(Duty.HOUSEKEEPING);

        var fence = new Fence(lease);

        store(reading("in time"), fence);
        takeOver(Duty.SETTLING);
        assertThatThrownBy(() -> store(reading("too late"), fence)).isInstanceOf(LeaseLostException.class);
        driver.store(reading("outside the fence"));

        assertThat(driver.stored()).containsExactly(reading("in time"), reading("outside the fence"));
        assertThat(driver.totals().stored()).isEqualTo(2);
    }

    @Test
    default void aLostLeaseDoesNoHousekeeping() {
        var driver = Driver.of(this);
        Message reading = reading("kept");
        driver.store(reading);
        driver.beginErasure(reading.device());
        var lost = new Fence(takeOver(Duty.HOUSEKEEPING));
        takeOver(Duty.HOUSEKEEPING);

        for (Runnable write : List.<Runnable>of(
                () -> storage().housekeeping().expire(FeedName.READINGS, 1, lost),
                () -> storage().housekeeping().deleteReadings(1, lost),
                () -> storage().latest().publish(List.of(), 1, NOW, lost),
                () -> storage().erasures().sweep(reading.device(), lost))) {
            assertThatThrownBy(write::run).isInstanceOf(LeaseLostException.class);
        }

        assertThat(storage().feeds().describe(FeedName.READINGS).expiredTo()).isZero();
        assertThat(storage().latest().cursor()).isZero();
        assertThat(driver.totals().erased()).isZero();
    }

    private void store(Message message, Fence fence) {
        storage().deduplication().store(Driver.of(this).prepare(List.of(Samples.arrival(message)), List.of()), fence);
    }

    private Lease takeOver(Duty duty) {
        Lease current = leases().current(duty);
        Lease next = current.takenOver(NOW, 1000);
        assertThat(leases().replace(current, next)).isTrue();
        return next;
    }

    private static Message reading(String id) {
        return Message.timed(DeviceId.of("meter"), id, NOW, Payload.json("1"));
    }

    private Leases leases() {
        return storage().leases();
    }
}
