package dev.weir.adapters.cli.files;

import dev.weir.domain.device.DeviceId;

/** How a file says whose readings it holds. */
public sealed interface DeviceColumns {
    Names USUAL = Names.of(Field.DEVICE.column(), "device_id", "imei");

    /** A column names each row's device. */
    record Named(Names names) implements DeviceColumns {}

    /** The file does not say: all of it is this device's. */
    record None(DeviceId device) implements DeviceColumns {}

    /** Each column is headed by a device's id, and holds its values. */
    record OnePerDevice() implements DeviceColumns {}
}
