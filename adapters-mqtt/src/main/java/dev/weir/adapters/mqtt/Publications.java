package dev.weir.adapters.mqtt;

import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.time.TimeSource;
import dev.weir.support.formats.HttpText;
import dev.weir.support.formats.Json;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.StringPair;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import io.netty.handler.codec.mqtt.MqttProperties.UserProperty;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a PUBLISH into what the core takes. */
final class Publications {
    static final int MAX_TOPIC_BYTES = 4 * 1024;

    private static final String KEY = "Idempotency-Key";
    private static final String TIME = "Weir-Time";

    private Publications() {}

    /** A property that is not valid gives a delivery with a defect: refusing it would only make the client resend it. */
    static Delivery deliveryOf(MqttPublishMessage publish, TimeSource clock) throws Failure {
        String topic = publish.variableHeader().topicName();
        MqttProperties properties = publish.variableHeader().properties();
        if (topic.isEmpty() || ByteBufUtil.utf8Bytes(topic) > MAX_TOPIC_BYTES) {
            throw new Failure(Failure.Code.TOPIC, "a topic must have 1 to " + MAX_TOPIC_BYTES + " bytes");
        }
        byte[] bytes = ByteBufUtil.getBytes(publish.payload());
        String mediaType =
                properties.getProperty(MqttProperties.CONTENT_TYPE) instanceof StringProperty type ? type.value() : "";
        // Each property stands or falls alone, so that a resend keeps its key beside a time that is not valid.
        var defects = new ArrayList<String>();
        Payload body = ifValid(() -> payload(mediaType, bytes), defects).orElseGet(() -> payload("", bytes));
        String key = ifValid(() -> HttpText.idempotencyKey(userProperty(properties, KEY)), defects)
                .orElse("");
        DeviceTime time = ifValid(() -> time(properties, clock), defects).orElse(null);
        return new Delivery(topic, Map.of(), body, key, time, defects.isEmpty() ? null : String.join("; ", defects));
    }

    private static <T> Optional<T> ifValid(Supplier<@Nullable T> property, List<String> defects) {
        try {
            return Optional.ofNullable(property.get());
        } catch (IllegalArgumentException e) {
            defects.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static @Nullable DeviceTime time(MqttProperties properties, TimeSource clock) {
        String value = userProperty(properties, TIME);
        return value == null ? null : DeviceTime.parse(TIME, value, clock.wallMs());
    }

    private static Payload payload(String mediaType, byte[] bytes) {
        return Payload.sharing(
                mediaType.isEmpty() && Json.embeddable(bytes) != null ? "application/json" : mediaType, bytes);
    }

    private static @Nullable String userProperty(MqttProperties properties, String name) {
        String found = null;
        for (Object property : properties.getProperties(MqttProperties.USER_PROPERTY)) {
            StringPair pair = ((UserProperty) property).value();
            if (pair.key.equalsIgnoreCase(name)) {
                if (found != null) {
                    throw new IllegalArgumentException(name + " is given twice");
                }
                found = pair.value;
            }
        }
        return found;
    }
}
