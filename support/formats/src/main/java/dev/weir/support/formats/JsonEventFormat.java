package dev.weir.support.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the JSON event format of CloudEvents 1.0. */
final class JsonEventFormat {
    private static final int MAX_MEMBERS = 256;
    private static final String DATA = "data";
    private static final String DATA_BASE64 = "data_base64";
    private static final Set<String> STRINGS = Set.of(
            "specversion",
            "id",
            "source",
            "type",
            "subject",
            "time",
            CloudEvent.DATA_SCHEMA,
            CloudEvent.DATA_CONTENT_TYPE,
            DATA_BASE64);

    private JsonEventFormat() {}

    /** Converts each event as soon as it is read, so that only one is held in both forms. */
    static <T> List<T> batch(JsonReader json, Function<CloudEvent, T> convert) throws IOException {
        if (!json.parser().hasToken(JsonToken.START_ARRAY)) {
            throw new IllegalArgumentException("a batch must be a JSON array");
        }
        var events = new ArrayList<T>();
        while (json.parser().nextToken() != JsonToken.END_ARRAY) {
            if (events.size() == CloudEvents.MAX_BATCH_EVENTS) {
                throw new CloudEvents.TooLargeException(
                        "the batch is over the limit of " + CloudEvents.MAX_BATCH_EVENTS + " events");
            }
            try {
                events.add(convert.apply(event(json)));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("event " + (events.size() + 1) + ": " + e.getMessage(), e);
            }
        }
        return events;
    }

    static CloudEvent event(JsonReader json) throws IOException {
        JsonParser parser = json.parser();
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw new IllegalArgumentException("an event must be a JSON object");
        }
        var names = new HashSet<String>();
        var attributes = new HashMap<String, String>();
        byte[] data = null;
        byte[] base64 = null;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (!names.add(name)) {
                throw new IllegalArgumentException(Text.quote(name) + " is given more than once");
            }
            if (names.size() > MAX_MEMBERS) {
                throw new IllegalArgumentException("an event has more than " + MAX_MEMBERS + " members");
            }
            // A null attribute is unset, but null data is a payload.
            JsonToken kind = parser.nextToken();
            if (name.equals(DATA)) {
                data = json.rawValue();
            } else if (kind != JsonToken.VALUE_NULL) {
                checkType(name, kind);
                if (name.equals(DATA_BASE64)) {
                    base64 = json.rawValue();
                } else {
                    attributes.put(name, parser.getText());
                }
            }
        }
        String mediaType = attributes.getOrDefault(CloudEvent.DATA_CONTENT_TYPE, "");
        if (base64 == null) {
            return new CloudEvent(attributes, data == null ? null : inline(mediaType, data));
        }
        if (data != null && !isNull(data)) {
            throw new IllegalArgumentException("an event has both data and data_base64; give only one of them");
        }
        return new CloudEvent(attributes, Payload.sharing(mediaType, decode(base64)));
    }

    private static void checkType(String name, JsonToken kind) {
        if (kind != JsonToken.VALUE_STRING && STRINGS.contains(name)) {
            throw new IllegalArgumentException(name + " must be a string");
        }
        if (!kind.isScalarValue()) {
            throw new IllegalArgumentException(Text.quote(name) + " must be a string, a number, true or false");
        }
    }

    private static @Nullable Payload inline(String mediaType, byte[] json) {
        Payload asSent = Payload.sharing(mediaType.isEmpty() ? "application/json" : mediaType, json);
        if (asSent.isLabelledJson()) {
            return asSent;
        }
        if (isNull(json)) {
            return null;
        }
        if (json[0] != '"') {
            throw new IllegalArgumentException("data must be a string, unless datacontenttype says JSON");
        }
        return Payload.sharing(mediaType, Json.unquote(DATA, json));
    }

    private static boolean isNull(byte[] json) {
        return json[0] == 'n';
    }

    private static byte[] decode(byte[] json) {
        try {
            return Base64.getDecoder().decode(Json.unquote(DATA_BASE64, json));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("data_base64 is not Base64: " + e.getMessage(), e);
        }
    }
}
