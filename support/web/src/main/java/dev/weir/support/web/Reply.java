package dev.weir.support.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** A whole answer, made on any thread and sent later. No cache may store it, unless it says otherwise. */
public final class Reply {
    private static final String LINK = "Link";
    private static final byte[] NOTHING = {};

    private final int status;
    private final byte[] body;
    private final Map<String, String> headers = new LinkedHashMap<>();

    private Reply(int status, byte[] body) {
        this.status = status;
        this.body = body;
    }

    public static Reply empty(int status) {
        return new Reply(status, NOTHING);
    }

    public static Reply of(int status, String mediaType, byte[] body) {
        return new Reply(status, body)
                .with(Headers.CONTENT_TYPE, mediaType)
                .with(Headers.CACHE_CONTROL, "no-store")
                .with(Headers.X_CONTENT_TYPE_OPTIONS, "nosniff");
    }

    public static Reply text(int status, String mediaType, String body) {
        return of(status, mediaType, body.getBytes(UTF_8));
    }

    public static Reply json(int status, JsonNode body) {
        return text(status, "application/json", body + "\n");
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public Reply with(String name, String value) {
        headers.put(name, value);
        return this;
    }

    /** Links to the next page. */
    public Reply followedBy(String link) {
        return with(LINK, "<" + link + ">; rel=\"next\"");
    }

    int status() {
        return status;
    }

    byte[] body() {
        return body;
    }

    void describeIn(Exchange exchange) {
        exchange.setStatus(status);
        headers.forEach(exchange::setHeader);
    }
}
