package dev.weir.adapters.spring;

import dev.weir.domain.source.Source;
import dev.weir.support.formats.sources.Formats;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code weir.sources.NAME}, which are the keys of a sources file.
 *
 * @param format The format of its messages.
 * @param secret What the sender must show.
 * @param previousSecret A second secret, while one replaces the other.
 * @param devicePrefix What is put before each device's id.
 * @param topic An MQTT filter, in which the level {device} names the device.
 * @param subscribe The mqtt:// or mqtts:// address of a broker to take the topic from.
 * @param records A JSON Pointer to the records.
 * @param device Where a record names its device.
 * @param id Where a record has its id.
 * @param time Where a record has its time.
 * @param timeFormat The unit or the pattern of that time.
 * @param timeZone The zone of times that name none.
 */
record SourceProperties(
        @DefaultValue("json") String format,
        @Nullable String secret,
        @Nullable String previousSecret,
        @Nullable String devicePrefix,
        @Nullable String topic,
        @Nullable String subscribe,
        @Nullable String records,
        @Nullable String device,
        @Nullable String id,
        @Nullable String time,
        @Nullable String timeFormat,
        @Nullable String timeZone) {

    Source named(String name) {
        Source source = Source.of(name, Formats.of(format, mapping()));
        source = devicePrefix == null ? source : source.withDevicePrefix(devicePrefix);
        source = topic == null ? source : source.withTopic(topic);
        source = subscribe == null ? source : source.subscribingTo(address(subscribe));
        source = secret == null ? source : source.withSecret(Property.secret(secret));
        return previousSecret == null ? source : source.withSecret(Property.secret(previousSecret));
    }

    private Map<String, String> mapping() {
        var keys = new LinkedHashMap<String, String>();
        keys.put("records", records);
        keys.put("device", device);
        keys.put("id", id);
        keys.put("time", time);
        keys.put("time-format", timeFormat);
        keys.put("time-zone", timeZone);
        keys.values().removeIf(Objects::isNull);
        return keys;
    }

    /** The parser's own message would show the password. */
    private static URI address(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "subscribe: " + e.getReason() + "; percent-encode the user name and the password");
        }
    }
}
