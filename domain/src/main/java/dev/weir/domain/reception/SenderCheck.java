package dev.weir.domain.reception;

import dev.weir.domain.Internal;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rule for who may send. */
@Internal
public final class SenderCheck {

    private SenderCheck() {}

    /**
     * Returns the reason to refuse a device that is not registered, if any.
     *
     * @param source the name of the source that alone may bring in this id, if any
     */
    public static Optional<Receipt.Refused> refusalOfStranger(
            DeviceId id, UnknownDevicePolicy policy, boolean quarantineFull, @Nullable String source) {
        if (policy == UnknownDevicePolicy.REFUSE || id.isReserved()) {
            return refuse(Receipt.Refused.Reason.UNKNOWN_DEVICE, id, "is not registered");
        }
        if (policy == UnknownDevicePolicy.QUARANTINE && quarantineFull) {
            return refuse(Receipt.Refused.Reason.UNKNOWN_DEVICE, id, "is not registered, and quarantine is full");
        }
        return source == null
                ? Optional.empty()
                : refuse(
                        Receipt.Refused.Reason.UNKNOWN_DEVICE,
                        id,
                        "is not registered, and its id belongs to the source " + source);
    }

    /** Returns the reason to refuse the sender of a registered device, if any. */
    public static Optional<Receipt.Refused> refusal(Sender sender, Device device) {
        DeviceId id = sender.device();
        // The secret comes first, so that an unauthenticated sender does not learn whether the device is disabled.
        if (device.secret() != null && !sender.proves(device.secret())) {
            String why = sender.showsSecret() ? "showed a wrong secret" : "did not show its secret";
            return refuse(Receipt.Refused.Reason.WRONG_SECRET, id, why);
        }
        if (!device.isOpenTo(sender.via()) && !sender.proves(device.secret())) {
            return refuse(
                    Receipt.Refused.Reason.WRONG_WAY_IN,
                    id,
                    "has no secret and sends by " + device.via() + ", not by " + sender.via()
                            + "; give it a secret, or change its via");
        }
        return device.enabled() ? Optional.empty() : refuse(Receipt.Refused.Reason.DISABLED, id, "is disabled");
    }

    private static Optional<Receipt.Refused> refuse(Receipt.Refused.Reason reason, DeviceId id, String why) {
        return Optional.of(new Receipt.Refused(reason, "device " + id + " " + why));
    }
}
