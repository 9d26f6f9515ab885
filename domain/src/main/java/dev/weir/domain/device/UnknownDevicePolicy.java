package dev.weir.domain.device;

/** What becomes of messages from a device that is not registered. */
public enum UnknownDevicePolicy {
    /** Acknowledge them and keep them in quarantine until an operator decides. */
    QUARANTINE,
    /** Do not acknowledge them, so that the device keeps its data. */
    REFUSE,
    /** Register the device, without a secret, and store them. */
    REGISTER
}
