package dev.weir.domain.message;

import dev.weir.domain.device.DeviceId;
import java.util.OptionalLong;

/**
 * What two copies of one message have in common: messages are the same when their identities are equal.
 *
 * @param deviceTimeMs empty for a keyed message, whatever time it carries
 */
public record Identity(DeviceId device, OptionalLong deviceTimeMs, Fingerprint fingerprint) {}
