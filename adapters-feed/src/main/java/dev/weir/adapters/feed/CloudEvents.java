package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.application.Feeds;
import dev.weir.domain.feed.Event;
import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import io.undertow.util.Headers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a publisher appends: one CloudEvent in headers and body, or one or a batch in JSON. */
final class CloudEvents {
    private static final String HEADER_PREFIX = "ce-";

    private CloudEvents() {}

    /** Without {@code ce-} headers the body is taken for JSON, whatever its label: curl's own is seldom right. */
    static List<Event> read(HeaderMap headers, byte[] body) {
        String label = Objects.requireNonNullElse(headers.getFirst(Headers.CONTENT_TYPE), "");
        if (!label.toLowerCase(Locale.ROOT).startsWith("application/cloudevents")) {
            EventDraft draft = inHeaders(headers);
            if (!draft.isEmpty()) {
                return List.of(draft.with(body.length == 0 ? null : Payload.of(label, body)));
            }
        }
        return Json.parse(
                body,
                (parser, text) ->
                        parser.hasToken(JsonToken.START_ARRAY) ? batch(parser, text) : List.of(event(parser, text)));
    }

    private static EventDraft inHeaders(HeaderMap headers) {
        var draft = new EventDraft();
        for (HeaderValues header : headers) {
            String name = header.getHeaderName().toString().toLowerCase(Locale.ROOT);
            if (name.startsWith(HEADER_PREFIX)) {
                header.forEach(value -> draft.put(name.substring(HEADER_PREFIX.length()), unescape(name, value)));
            }
        }
        return draft;
    }

    /** The binding allows a quoted string, and has it percent-encoded; the Java SDK leaves a percent sign bare. */
    private static String unescape(String header, String value) {
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        String plain = quoted ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1") : value;
        return Request.decodeSegment(header, plain.replaceAll("%(?![0-9A-Fa-f]{2})", "%25"));
    }

    private static List<Event> batch(JsonParser parser, String text) throws IOException {
        var events = new ArrayList<Event>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (events.size() == Feeds.MAX_BATCH_EVENTS) {
                throw Problem.tooLarge("the batch is over the limit of " + Feeds.MAX_BATCH_EVENTS + " events");
            }
            try {
                events.add(event(parser, text));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("event " + (events.size() + 1) + ": " + e.getMessage(), e);
            }
        }
        return events;
    }

    private static Event event(JsonParser parser, String text) throws IOException {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw new IllegalArgumentException("an event must be a JSON object");
        }
        var draft = new EventDraft();
        Data data = null;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            JsonToken kind = parser.nextToken();
            if (kind == JsonToken.VALUE_NULL) {
                continue;
            }
            if (name.equals("data") || name.equals("data_base64")) {
                if (data != null) {
                    throw new IllegalArgumentException("an event can have only one of data and data_base64, once");
                }
                data = name.equals("data") ? inline(parser, text) : base64(parser);
            } else if (kind.isScalarValue()) {
                draft.put(name, parser.getText());
            } else {
                throw new IllegalArgumentException(Text.quote(name) + " must be a string, a number, true or false");
            }
        }
        return draft.with(data == null ? null : data.labelled(draft.mediaType()));
    }

    /** Keeps the JSON as it was sent, so that no number is rounded. */
    private static Data inline(JsonParser parser, String text) throws IOException {
        int from = (int) parser.currentTokenLocation().getCharOffset();
        String string = parser.hasToken(JsonToken.VALUE_STRING) ? parser.getText() : null;
        String json = string == null && parser.currentToken().isScalarValue()
                ? parser.getText()
                : text.substring(
                        from, (int) parser.skipChildren().currentLocation().getCharOffset());
        return mediaType -> {
            Payload payload = Payload.of(mediaType == null ? "application/json" : mediaType, json.getBytes(UTF_8));
            if (payload.isLabelledJson()) {
                return payload;
            }
            if (string == null) {
                throw new IllegalArgumentException("data must be a string, unless datacontenttype says JSON");
            }
            Text.checkedLength("the data", string, Bodies.MAX_BYTES);
            return Payload.of(payload.mediaType(), string.getBytes(UTF_8));
        };
    }

    private static Data base64(JsonParser parser) throws IOException {
        if (!parser.hasToken(JsonToken.VALUE_STRING)) {
            throw new IllegalArgumentException("data_base64 must be a string");
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(parser.getText());
            return mediaType -> Payload.of(Objects.requireNonNullElse(mediaType, ""), bytes);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("data_base64 is not Base64: " + e.getMessage(), e);
        }
    }

    /** Data that waits for its media type, which may come after it. */
    @FunctionalInterface
    private interface Data {
        Payload labelled(@Nullable String mediaType);
    }
}
