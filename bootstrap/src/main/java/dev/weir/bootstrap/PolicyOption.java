package dev.weir.bootstrap;

import dev.weir.domain.device.UnknownDevicePolicy;
import picocli.CommandLine.Option;

/** How to treat unknown devices. Receiving and settling both need to know. */
final class PolicyOption {
    @Option(
            names = "--unknown-devices",
            paramLabel = "POLICY",
            description = "What to do with a device that is not registered: quarantine (default), refuse or register.")
    UnknownDevicePolicy unknownDevices = UnknownDevicePolicy.QUARANTINE;
}
