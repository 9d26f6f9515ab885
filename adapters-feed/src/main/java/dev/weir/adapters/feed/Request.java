package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.text.Text;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HttpString;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's path and query, decoded here because Undertow's decoding cannot tell {@code %2F} from {@code %252F}. */
final class Request {
    private final HttpServerExchange exchange;
    private final Map<String, String> query = new LinkedHashMap<>();

    Request(HttpServerExchange exchange) {
        this.exchange = exchange;
        for (String pair : exchange.getQueryString().split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                String name = decode(parts[0]);
                if (query.put(name, decode(parts[1])) != null) {
                    throw Problem.badRequest("the parameter " + Text.quote(name) + " is given twice");
                }
            }
        }
    }

    /** Returns the path's segments below the mount point, still encoded. */
    static List<String> segments(HttpServerExchange exchange) {
        List<String> all = Arrays.asList(exchange.getRequestURI().split("/", -1));
        int above = exchange.getResolvedPath().split("/", -1).length + (exchange.isHostIncludedInRequestURI() ? 2 : 0);
        return all.subList(Math.min(above, all.size()), all.size());
    }

    static String decodeSegment(String segment) {
        return decode(segment.replace("+", "%2B"));
    }

    private static String decode(String encoded) {
        try {
            return Json.strictly(URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1));
        } catch (IllegalArgumentException | IOException e) {
            // The text is left out, since it may be a token.
            throw Problem.badRequest("the address is not percent-encoded UTF-8");
        }
    }

    HttpServerExchange exchange() {
        return exchange;
    }

    /** Returns null for a parameter that is absent or empty. */
    @Nullable
    String parameter(String name) {
        return query.get(name);
    }

    @Nullable
    String header(HttpString name) {
        return exchange.getRequestHeaders().getFirst(name);
    }

    int number(String name, int least, int most, int otherwise) {
        String text = query.get(name);
        if (text == null) {
            return otherwise;
        }
        long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
        if (value < least || value > most) {
            throw Problem.badRequest(
                    name + " is " + Text.quote(text) + "; it must be a number from " + least + " to " + most);
        }
        return (int) value;
    }

    /** Refuses a misspelt parameter, which would otherwise widen the answer without a word. */
    void allowOnly(List<String> names) {
        for (String name : query.keySet()) {
            if (!names.contains(name)) {
                throw Problem.badRequest(
                        "there is no parameter " + Text.quote(name) + "; there are " + String.join(", ", names));
            }
        }
    }

    /** Returns a relative reference with one parameter set, and the {@code kept} ones as this request has them. */
    String reference(String resource, String name, String value, List<String> kept) {
        var reference = new StringBuilder(resource + "?" + name + "=" + value);
        query.forEach((other, text) -> {
            if (kept.contains(other)) {
                reference.append('&').append(other).append('=').append(URLEncoder.encode(text, UTF_8));
            }
        });
        return reference.toString();
    }
}
