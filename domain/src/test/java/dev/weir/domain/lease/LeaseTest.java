package dev.weir.domain.lease;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LeaseTest {
    private final Lease lease = Lease.neverHeld(Duty.SETTLING).takenOver(50_000, 10_000);

    @Test
    void itLapsesOneTermAfterItsLastRenewal() {
        assertThat(lease.hasLapsed(59_999)).isFalse();
        assertThat(lease.hasLapsed(60_000)).isTrue();
        assertThat(lease.renewed(55_000).hasLapsed(60_000)).isFalse();
    }

    @Test
    void aClockThatWasFarAheadDoesNotHoldItForEver() {
        assertThat(lease.hasLapsed(49_000)).isFalse();
        assertThat(lease.hasLapsed(40_000)).isTrue();
    }

    @Test
    void oneNeverHeldOrGivenUpIsFreeAtOnce() {
        assertThat(Lease.neverHeld(Duty.SETTLING).hasLapsed(0)).isTrue();
        assertThat(lease.givenUp().hasLapsed(50_000)).isTrue();
    }

    @Test
    void onlyAChangeOfHolderChangesTheToken() {
        assertThat(lease.renewed(55_000).givenUp().token()).isEqualTo(lease.token());
        assertThat(lease.givenUp().takenOver(55_000, 10_000).token()).isGreaterThan(lease.token());
    }
}
