package dev.weir.adapters.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.text.Text;
import java.io.IOException;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The body of {@code PUT /devices/ID}: a field that is absent stays as it is, and null restores its default. */
final class DevicePatch {
    // Decimals, so that no number among the attributes is rounded.
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private DevicePatch() {}

    /** Returns a change that has been tried on a plain device, so that a wrong value never reaches storage. */
    static UnaryOperator<Device> parse(DeviceId id, byte[] body) {
        JsonNode fields = read(body);
        require(fields.isObject(), "a device", "a JSON object");
        UnaryOperator<Device> change = before -> {
            Device device = before;
            for (Map.Entry<String, JsonNode> field : fields.properties()) {
                device = with(device, field.getKey(), field.getValue());
            }
            return device;
        };
        Device.changed(id, null, change, 0);
        return change;
    }

    private static JsonNode read(byte[] body) {
        try (JsonParser parser = JSON.createParser(body)) {
            JsonNode tree = JSON.readTree(parser);
            JsonReader.requireEnd(parser);
            return tree == null ? JSON.createObjectNode() : tree;
        } catch (IOException e) {
            throw JsonReader.invalid(e);
        } catch (NumberFormatException e) {
            throw Problem.badRequest("the body has a number whose exponent is out of range");
        }
    }

    private static Device with(Device device, String field, JsonNode value) {
        boolean clear = value.isNull();
        return switch (field) {
            case "name" -> device.withName(clear ? null : string(field, value));
            case "secret" -> device.withSecret(clear ? null : string(field, value));
            case "enabled" -> {
                require(clear || value.isBoolean(), field, "true or false");
                yield device.withEnabled(value.asBoolean(true));
            }
            case "minIntervalMs" -> {
                // 5000.0 and 5e3 count, which is how some languages write whole numbers.
                require(
                        clear || (value.canConvertToLong() && value.canConvertToExactIntegral()),
                        field,
                        "a whole number");
                yield device.withMinIntervalMs(value.longValue());
            }
            case "attributes" -> {
                require(clear || value.isObject(), field, "an object");
                yield device.withAttributesJson(clear ? "{}" : value.toString());
            }
            // These three let a client send back what it got.
            case "hasSecret", "registeredAt", "activity" -> device;
            case "id" -> {
                if (!string(field, value).equals(device.id().value())) {
                    throw Problem.badRequest("the id in the body is not the one in the path, " + device.id());
                }
                yield device;
            }
            default ->
                throw Problem.badRequest("a device has no field " + Text.quote(field)
                        + ": use name, secret, enabled, minIntervalMs or attributes");
        };
    }

    private static String string(String field, JsonNode value) {
        require(value.isTextual(), field, "a string");
        return value.textValue();
    }

    private static void require(boolean holds, String what, String expected) {
        if (!holds) {
            throw Problem.badRequest(what + " must be " + expected);
        }
    }
}
