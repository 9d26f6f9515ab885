package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import io.undertow.util.StatusCodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The JSON format of CloudEvents. JSON data is kept as the very bytes that were sent. */
final class JsonEvents {
    static final int MAX_BATCH_EVENTS = 10_000;

    private static final String DATA = "data";
    private static final String DATA_BASE64 = "data_base64";
    private static final Set<String> STRINGS = Set.of(
            "specversion", "id", "source", "type", "subject", "time", "dataschema", EventContext.DATA_CONTENT_TYPE);

    private JsonEvents() {}

    static Message one(byte[] body) {
        return JsonReader.read(body, json -> message(json.object("an event")));
    }

    static List<Message> batch(byte[] body) {
        return JsonReader.read(body, json -> {
            var messages = new ArrayList<Message>();
            json.enterArray("a batch");
            while (json.nextElement()) {
                if (messages.size() == MAX_BATCH_EVENTS) {
                    throw new Problem(
                            StatusCodes.REQUEST_ENTITY_TOO_LARGE,
                            "the batch is over the limit of " + MAX_BATCH_EVENTS + " events");
                }
                messages.add(element(json, messages.size() + 1));
            }
            return messages;
        });
    }

    private static Message element(JsonReader json, int number) throws IOException {
        try {
            return message(json.object("an event"));
        } catch (Problem problem) {
            throw problem.in("event " + number);
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest("event " + number + ": " + e.getMessage());
        }
    }

    private static Message message(Map<String, JsonValue> members) {
        JsonValue data = members.remove(DATA);
        members.values().removeIf(JsonValue::isNull);
        JsonValue base64 = members.remove(DATA_BASE64);
        var attributes = new HashMap<String, String>();
        members.forEach((name, value) ->
                attributes.put(name, STRINGS.contains(name) ? value.string(name) : value.scalar(name)));
        EventContext context = EventContext.of(attributes);
        String mediaType = attributes.getOrDefault(EventContext.DATA_CONTENT_TYPE, "");
        if (base64 == null) {
            return context.messageWith(data == null ? Payload.of(mediaType, new byte[0]) : inline(mediaType, data));
        }
        if (data != null && !data.isNull()) {
            throw Problem.badRequest("an event cannot have both data and data_base64");
        }
        return context.messageWith(Payload.of(mediaType, decode(base64.string(DATA_BASE64))));
    }

    private static Payload inline(String mediaType, JsonValue data) {
        Payload asSent = Payload.of(
                mediaType.isEmpty() ? "application/json" : mediaType,
                data.source().getBytes(UTF_8));
        if (asSent.isLabelledJson()) {
            return asSent;
        }
        String text = data.isNull() ? "" : data.string("data that is not labelled as JSON");
        Text.checkedLength(DATA, text, HttpApi.MAX_BODY_BYTES);
        return Payload.of(mediaType, text.getBytes(UTF_8));
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest("data_base64 is not Base64: " + e.getMessage());
        }
    }
}
