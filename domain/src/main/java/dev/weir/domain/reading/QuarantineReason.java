package dev.weir.domain.reading;

import dev.weir.domain.device.DeviceId;

/** Why a message was not stored. The names are stored, and shown in lower case. */
public enum QuarantineReason {
    /** Its device was not registered. */
    UNKNOWN_DEVICE,
    /** Its device was disabled after it was staged. */
    DISABLED_DEVICE,
    /**
     * Its device has a secret, which the sender had not presented; or it has none, and is pinned to another transport.
     */
    UNPROVEN_SENDER,
    /** Its frame was intact, but the contents could not be decoded. */
    UNDECODABLE,
    /** Its source's format could not map it. Releasing maps it again. */
    UNMAPPED,
    /** The host's payload hook rejected it, or failed on it. Releasing asks the hook again. */
    REJECTED,
    /** The database rejected it. */
    UNSTORABLE,
    /** Its staged bytes failed their checksum, and are kept as found under {@link DeviceId#DAMAGED}. */
    DAMAGED
}
