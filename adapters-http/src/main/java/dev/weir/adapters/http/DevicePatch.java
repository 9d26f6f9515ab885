package dev.weir.adapters.http;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.text.Text;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The body of {@code PUT /devices/ID}: a field that is absent stays as it is, and null restores its default. */
final class DevicePatch {
    private DevicePatch() {}

    /** Returns a change that has been tried on a plain device, so that a wrong value never reaches storage. */
    static UnaryOperator<Device> parse(DeviceId id, byte[] body) {
        Map<String, JsonValue> fields =
                body.length == 0 ? Map.of() : JsonReader.read(body, json -> json.object("a device"));
        UnaryOperator<Device> change = before -> {
            Device device = before;
            for (Map.Entry<String, JsonValue> field : fields.entrySet()) {
                device = with(device, field.getKey(), field.getValue());
            }
            return device;
        };
        Device.changed(id, null, change, 0);
        return change;
    }

    private static Device with(Device device, String field, JsonValue value) {
        boolean clear = value.isNull();
        return switch (field) {
            case "name" -> device.withName(clear ? null : value.string(field));
            case "secret" -> device.withSecret(clear ? null : value.string(field));
            case "enabled" -> device.withEnabled(clear || value.bool(field));
            case "minIntervalMs" -> device.withMinIntervalMs(clear ? 0 : value.wholeNumber(field));
            case "attributes" -> device.withAttributesJson(clear ? "{}" : value.compactObject(field));
            // These three let a client send back what it got.
            case "hasSecret", "registeredAt" -> device;
            case "id" -> {
                if (!value.string(field).equals(device.id().value())) {
                    throw Problem.badRequest("the id in the body is not the one in the path, " + device.id());
                }
                yield device;
            }
            default ->
                throw Problem.badRequest("a device has no field " + Text.quote(field)
                        + ": use name, secret, enabled, minIntervalMs or attributes");
        };
    }
}
