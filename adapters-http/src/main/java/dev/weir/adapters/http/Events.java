package dev.weir.adapters.http;

import dev.weir.domain.message.Payload;
import dev.weir.domain.text.Text;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.StatusCodes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Reads {@code POST /events}, in the three modes of the CloudEvents HTTP binding. */
final class Events {
    private static final String STRUCTURED = "application/cloudevents";
    private static final String BATCH = "application/cloudevents-batch";
    private static final String HEADER_PREFIX = "ce-";

    private Events() {}

    static Ingestion.Decoder decoder(Request request) {
        String contentType = Objects.requireNonNullElse(request.text(Headers.CONTENT_TYPE), "");
        String mediaType = contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
        if (!mediaType.startsWith(STRUCTURED)) {
            Map<String, String> attributes = inHeaders(request);
            // The label that curl --json and most HTTP libraries put on an event.
            return attributes.isEmpty() && mediaType.equals("application/json")
                    ? JsonEvents::oneOrBatch
                    : binary(attributes, contentType);
        }
        return switch (mediaType) {
            case STRUCTURED, STRUCTURED + "+json" -> body -> List.of(JsonEvents.one(body));
            case BATCH, BATCH + "+json" -> JsonEvents::batch;
            default ->
                throw new Problem(
                        StatusCodes.UNSUPPORTED_MEDIA_TYPE,
                        "the event format " + Text.quote(mediaType) + " is not supported: use JSON or binary mode");
        };
    }

    private static Map<String, String> inHeaders(Request request) {
        var attributes = new HashMap<String, String>();
        for (HttpString header : request.exchange().getRequestHeaders().getHeaderNames()) {
            String name = header.toString().toLowerCase(Locale.ROOT);
            String value = name.startsWith(HEADER_PREFIX) ? request.header(header) : null;
            if (value != null) {
                attributes.put(
                        name.substring(HEADER_PREFIX.length()), Percent.decode(name, QuotedString.unquote(value)));
            }
        }
        return attributes;
    }

    private static Ingestion.Decoder binary(Map<String, String> attributes, String contentType) {
        if (attributes.isEmpty()) {
            throw Problem.badRequest("this is not a CloudEvent: send ce-… headers, or the Content-Type " + STRUCTURED
                    + "+json or " + BATCH + "+json");
        }
        String mediaType = attributes.getOrDefault(EventContext.DATA_CONTENT_TYPE, contentType);
        EventContext context = EventContext.of(attributes);
        return body -> List.of(context.messageWith(Payload.of(mediaType, body)));
    }
}
