package dev.weir.domain.reception;

import static dev.weir.domain.device.UnknownDevicePolicy.QUARANTINE;
import static dev.weir.domain.device.UnknownDevicePolicy.REFUSE;
import static dev.weir.domain.device.UnknownDevicePolicy.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.reception.Receipt.Refused.Reason;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SenderCheckTest {
    private static final DeviceId ID = DeviceId.of("meter-17");
    private static final Device OPEN = Device.plain(ID, 0);
    private static final Device LOCKED = OPEN.withSecret("sesame");

    @ParameterizedTest
    @ValueSource(strings = {"", "anything"})
    void aDeviceWithoutASecretMaySendButHasProvedNothing(String shown) {
        Sender sender = Sender.of(ID, shown);

        assertThat(refusal(sender, OPEN)).isEmpty();
        assertThat(sender.proves(OPEN.secret())).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Sesame", "sesame "})
    void aDeviceWithASecretMustShowIt(String shown) {
        assertThat(refusal(Sender.of(ID, shown), LOCKED)).contains(Reason.WRONG_SECRET);
    }

    @Test
    void aRefusalTellsAWrongSecretFromNone() {
        assertThat(SenderCheck.refusal(Sender.of(ID, "barley"), LOCKED).map(Receipt.Refused::text))
                .contains("device \"meter-17\" showed a wrong secret");
        assertThat(SenderCheck.refusal(Sender.of(ID, ""), LOCKED).map(Receipt.Refused::text))
                .contains("device \"meter-17\" did not show its secret");
    }

    @Test
    void aSenderThatMatchedOneSecretIsRefusedOnceItIsChanged() {
        Sender sender = Sender.of(ID, "sesame");

        assertThat(refusal(sender, LOCKED)).isEmpty();
        assertThat(refusal(sender, LOCKED.withSecret("barley"))).contains(Reason.WRONG_SECRET);
        assertThat(refusal(sender, LOCKED.withSecret("sesame"))).isEmpty();
    }

    @Test
    void onlyTheOwnerOfTheSecretLearnsThatTheDeviceIsDisabled() {
        Device disabled = LOCKED.withEnabled(false);

        assertThat(refusal(Sender.of(ID, "guess"), disabled)).contains(Reason.WRONG_SECRET);
        assertThat(refusal(Sender.of(ID, "sesame"), disabled)).contains(Reason.DISABLED);
    }

    @Test
    void aSenderThatTheHostVouchesForNeedsNoSecretButMustBeEnabled() {
        assertThat(refusal(Sender.trusted(ID), LOCKED)).isEmpty();
        assertThat(refusal(Sender.trusted(ID), LOCKED.withEnabled(false))).contains(Reason.DISABLED);
    }

    @Test
    void anUnknownDeviceIsRefusedOnlyByThatPolicy() {
        Sender stranger = Sender.of(ID, "");

        assertThat(SenderCheck.refusalOfStranger(stranger.device(), QUARANTINE, false, null))
                .isEmpty();
        assertThat(SenderCheck.refusalOfStranger(stranger.device(), REGISTER, false, null))
                .isEmpty();
        assertThat(SenderCheck.refusalOfStranger(stranger.device(), REFUSE, false, null))
                .contains(new Receipt.Refused(Reason.UNKNOWN_DEVICE, "device \"meter-17\" is not registered"));
    }

    @Test
    void aFullQuarantineRefusesOnlyThoseWhoWouldEndUpInIt() {
        Sender sender = Sender.of(ID, "");

        assertThat(SenderCheck.refusalOfStranger(sender.device(), QUARANTINE, true, null)
                        .map(Receipt.Refused::text))
                .contains("device \"meter-17\" is not registered, and quarantine is full");
        assertThat(SenderCheck.refusalOfStranger(sender.device(), REGISTER, true, null))
                .isEmpty();
        assertThat(SenderCheck.refusal(sender, OPEN)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void noOneMaySendAsDamagedBytes(UnknownDevicePolicy policy) {
        assertThat(SenderCheck.refusalOfStranger(DeviceId.DAMAGED, policy, false, null))
                .isPresent();
    }

    @Test
    void neitherASenderNorItsRefusalShowsTheSecret() {
        Sender sender = Sender.of(ID, "almost-sesame");

        assertThat(sender + " " + LOCKED + " " + SenderCheck.refusal(sender, LOCKED))
                .contains("meter-17")
                .doesNotContain("sesame");
    }

    private static Optional<Reason> refusal(Sender sender, Device device) {
        return SenderCheck.refusal(sender, device).map(Receipt.Refused::reason);
    }
}
