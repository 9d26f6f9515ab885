package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.feed.Filter;
import dev.weir.domain.page.PageLimit;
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
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A request's path and query, decoded here because Undertow's decoding cannot tell {@code %2F} from {@code %252F}. */
final class Request {
    private static final String ADDRESS = "the address";

    private final HttpServerExchange exchange;
    private final Map<String, String> query = new LinkedHashMap<>();

    Request(HttpServerExchange exchange) {
        this.exchange = exchange;
        for (String pair : exchange.getQueryString().split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                String name = decode(ADDRESS, parts[0]);
                if (query.put(name, decode(ADDRESS, parts[1])) != null) {
                    throw Problem.badRequest("the parameter " + Text.quote(name) + " is given twice");
                }
            }
        }
    }

    /** Returns the path's segments below the mount point, still encoded. A final slash counts for nothing. */
    static List<String> segments(HttpServerExchange exchange) {
        List<String> all = Arrays.asList(exchange.getRequestURI().split("/"));
        int above = exchange.getResolvedPath().split("/", -1).length + (exchange.isHostIncludedInRequestURI() ? 2 : 0);
        return all.subList(Math.min(above, all.size()), all.size());
    }

    /** Returns the feed, token or device that the path names. */
    String subject() {
        return decodeSegment(ADDRESS, segments(exchange).get(1));
    }

    static String decodeSegment(String what, String segment) {
        return decode(what, segment.replace("+", "%2B"));
    }

    private static String decode(String what, String encoded) {
        try {
            return Json.strictly(URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1));
        } catch (IllegalArgumentException | IOException e) {
            // The text is left out, since it may be a token.
            throw Problem.badRequest(what + " is not percent-encoded UTF-8");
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

    /** Returns null for a header that is absent or empty. */
    @Nullable
    String header(HttpString name) {
        String value = exchange.getRequestHeaders().getFirst(name);
        return value == null || value.isBlank() ? null : value.strip();
    }

    Filter filter() {
        return new Filter(parameter("subject"), parameter("type"));
    }

    int limit() {
        return (int) number("limit", 1, PageLimit.MAX_ITEMS, PageLimit.MAX_ITEMS);
    }

    long number(String name, long least, long most, long otherwise) {
        String text = query.get(name);
        if (text == null) {
            return otherwise;
        }
        long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
        if (value < least || value > most) {
            String range = most == Long.MAX_VALUE ? "" : " from " + least + " to " + most;
            throw Problem.badRequest(name + " is " + Text.quote(text) + "; it must be a whole number" + range);
        }
        return value;
    }

    /** Refuses a misspelt parameter, which would otherwise widen the answer without a word. */
    void allowOnly(List<String> names) {
        for (String name : query.keySet()) {
            if (!names.contains(name) && !name.equals(Access.PARAMETER)) {
                String known = names.isEmpty() ? "none" : String.join(", ", names);
                throw Problem.badRequest("there is no parameter " + Text.quote(name) + "; here there are " + known);
            }
        }
    }

    /** Returns a relative reference, which holds behind any proxy, with the {@code kept} parameters of this request. */
    String reference(String resource, List<String> kept) {
        return reference(resource, new LinkedHashMap<>(), kept);
    }

    /** Returns such a reference with one parameter set anew. */
    String reference(String resource, String name, String value, List<String> kept) {
        return reference(resource, new LinkedHashMap<>(Map.of(name, value)), kept);
    }

    private String reference(String resource, Map<String, String> parameters, List<String> kept) {
        kept.stream().filter(query::containsKey).forEach(name -> parameters.putIfAbsent(name, query.get(name)));
        // After a final slash, a client would look for the resource inside itself.
        String path = exchange.getRequestURI().endsWith("/") ? "../" + resource : resource;
        var reference = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        parameters.forEach((name, value) -> reference.add(name + "=" + URLEncoder.encode(value, UTF_8)));
        return reference.toString();
    }
}
