package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import io.undertow.util.StatusCodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON format of CloudEvents. JSON data is kept as the very bytes that were sent. */
final class JsonEvents {
    static final int MAX_BATCH_EVENTS = 10_000;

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
            "dataschema",
            EventContext.DATA_CONTENT_TYPE,
            DATA_BASE64);

    private JsonEvents() {}

    static Message one(byte[] body) {
        return JsonReader.read(body, JsonEvents::event);
    }

    static List<Message> batch(byte[] body) {
        return JsonReader.read(body, JsonEvents::events);
    }

    static List<Message> oneOrBatch(byte[] body) {
        return JsonReader.read(
                body, json -> json.parser().hasToken(JsonToken.START_ARRAY) ? events(json) : List.of(event(json)));
    }

    private static List<Message> events(JsonReader json) throws IOException {
        if (!json.parser().hasToken(JsonToken.START_ARRAY)) {
            throw Problem.badRequest("a batch must be a JSON array");
        }
        var messages = new ArrayList<Message>();
        while (json.parser().nextToken() != JsonToken.END_ARRAY) {
            if (messages.size() == MAX_BATCH_EVENTS) {
                throw new Problem(
                        StatusCodes.REQUEST_ENTITY_TOO_LARGE,
                        "the batch is over the limit of " + MAX_BATCH_EVENTS + " events");
            }
            messages.add(element(json, messages.size() + 1));
        }
        return messages;
    }

    private static Message element(JsonReader json, int number) throws IOException {
        try {
            return event(json);
        } catch (Problem problem) {
            throw problem.in("event " + number);
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest("event " + number + ": " + e.getMessage());
        }
    }

    private static Message event(JsonReader json) throws IOException {
        JsonParser parser = json.parser();
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw Problem.badRequest("an event must be a JSON object");
        }
        var names = new HashSet<String>();
        var attributes = new HashMap<String, String>();
        Data data = null;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (!names.add(name)) {
                throw Problem.badRequest(Text.quote(name) + " is given more than once");
            }
            if (names.size() > MAX_MEMBERS) {
                throw Problem.badRequest("an event has more than " + MAX_MEMBERS + " members");
            }
            JsonToken kind = parser.nextToken();
            if (name.equals(DATA)) {
                data = new Data(kind, json.source(), parser.getValueAsString(""));
            } else if (kind != JsonToken.VALUE_NULL) {
                attributes.put(name, attribute(name, parser));
            }
        }
        return message(attributes, data);
    }

    private static String attribute(String name, JsonParser parser) throws IOException {
        if (STRINGS.contains(name) && !parser.hasToken(JsonToken.VALUE_STRING)) {
            throw Problem.badRequest(name + " must be a string");
        }
        if (!parser.currentToken().isScalarValue()) {
            throw Problem.badRequest(Text.quote(name) + " must be a string, a number, true or false");
        }
        return parser.getText();
    }

    private static Message message(Map<String, String> attributes, @Nullable Data data) {
        String base64 = attributes.remove(DATA_BASE64);
        EventContext context = EventContext.of(attributes);
        String mediaType = attributes.getOrDefault(EventContext.DATA_CONTENT_TYPE, "");
        if (base64 == null) {
            return context.messageWith(data == null ? Payload.of(mediaType, new byte[0]) : data.payload(mediaType));
        }
        if (data != null && data.kind != JsonToken.VALUE_NULL) {
            throw Problem.badRequest("an event cannot have both data and data_base64");
        }
        return context.messageWith(Payload.of(mediaType, decode(base64)));
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest("data_base64 is not Base64: " + e.getMessage());
        }
    }

    /** Both readings of {@code data}, since the media type that chooses between them may come after it. */
    private record Data(JsonToken kind, String source, String text) {
        Payload payload(String mediaType) {
            Payload asSent = Payload.of(mediaType.isEmpty() ? "application/json" : mediaType, source.getBytes(UTF_8));
            if (asSent.isLabelledJson()) {
                return asSent;
            }
            if (kind != JsonToken.VALUE_STRING && kind != JsonToken.VALUE_NULL) {
                throw Problem.badRequest("data that is not labelled as JSON must be a string");
            }
            Text.checkedLength(DATA, text, HttpApi.MAX_BODY_BYTES);
            return Payload.of(mediaType, text.getBytes(UTF_8));
        }
    }
}
