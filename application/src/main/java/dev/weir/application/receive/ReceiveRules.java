package dev.weir.application.receive;

import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.reception.LoadLimits;

/** The configured limits and policy for what a node accepts from devices. */
public record ReceiveRules(
        boolean enabled,
        UnknownDevicePolicy unknownDevices,
        int maxPayloadBytes,
        boolean hasHook,
        LoadLimits loadLimits) {}
