package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderMap;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.StatusCodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An answer, made on any thread and sent later. */
final class Reply {
    private static final HttpString CONTENT_TYPE_OPTIONS = new HttpString("X-Content-Type-Options");

    private final int status;
    private final @Nullable String body;
    private final List<Map.Entry<HttpString, String>> headers = new ArrayList<>();

    private Reply(int status, @Nullable String body) {
        this.status = status;
        this.body = body;
    }

    static Reply empty(int status) {
        return new Reply(status, null);
    }

    static Reply json(int status, JsonNode body) {
        return document(status, "application/json", body);
    }

    static Reply problem(int status, String detail) {
        ObjectNode body = object().put("type", "about:blank")
                .put("title", StatusCodes.getReason(status))
                .put("status", status)
                .put("detail", detail);
        return document(status, "application/problem+json", body);
    }

    private static Reply document(int status, String mediaType, JsonNode body) {
        return text(status, mediaType, body + "\n");
    }

    static Reply text(int status, String mediaType, String body) {
        return new Reply(status, body)
                .with(Headers.CONTENT_TYPE, mediaType)
                .with(Headers.CACHE_CONTROL, "no-store")
                .with(CONTENT_TYPE_OPTIONS, "nosniff");
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    Reply with(HttpString name, String value) {
        headers.add(Map.entry(name, value));
        return this;
    }

    void sendTo(HttpServerExchange exchange) {
        exchange.setStatusCode(status);
        HeaderMap out = exchange.getResponseHeaders();
        headers.forEach(header -> out.add(header.getKey(), header.getValue()));
        if (body == null) {
            exchange.endExchange();
        } else {
            exchange.getResponseSender().send(body, UTF_8);
        }
    }
}
