package dev.weir.support.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Text;
import dev.weir.domain.reading.PageLimit;
import dev.weir.support.formats.HttpText;
import dev.weir.support.http.Permissions;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The head of a request, with its path and query decoded strictly, and the same way on any server. */
public final class Request {
    private static final String FETCH_SITE = "Sec-Fetch-Site";
    // Many servers and proxies refuse or change a path with %2F, a semicolon or dots, so "/devices/-?id=a/b" works too.
    private static final String NAMED_IN_QUERY = "-";
    private static final String ID = "id";

    private final Exchange exchange;
    private final List<String> segments;
    private final Map<String, String> query = new HashMap<>();
    private List<String> declared = List.of();

    public Request(Exchange exchange) {
        this.exchange = exchange;
        this.segments = segmentsBelowMount(exchange);
    }

    private static List<String> segmentsBelowMount(Exchange exchange) {
        // What precedes the first slash is no segment.
        int skipped = 1 + exchange.mountDepth();
        String uri = exchange.path();
        List<String> parts = Arrays.asList(uri.split("/", -1));
        // A final slash counts for nothing, except in a DELETE: there it may be all that is left of a narrower path.
        boolean slashIgnored = uri.endsWith("/") && !exchange.method().equals("DELETE");
        int end = parts.size() - (slashIgnored ? 1 : 0);
        return parts.subList(Math.min(skipped, end), end);
    }

    /** Reads the query, which may have each of the route's parameters once. */
    void parseQuery(Route route) {
        boolean takesId = route.takesName() && segments.get(1).equals(NAMED_IN_QUERY);
        declared = (takesId ? route.with(ID) : route).parameters();
        for (String pair : exchange.query().replace('+', ' ').split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                String name = HttpText.percentDecode("a parameter's name", parts[0]);
                requireAmong(declared, name);
                if (query.put(name, parts.length == 1 ? "" : HttpText.percentDecode(name, parts[1])) != null) {
                    throw Problem.badRequest("the parameter " + Text.quote(name) + " is given twice");
                }
            }
        }
    }

    /** Refuses those of the route's parameters that the form asked for would ignore. */
    public void refuseParameters(String... unused) {
        List<String> used = new ArrayList<>(declared);
        used.removeAll(List.of(unused));
        query.keySet().forEach(name -> requireAmong(used, name));
    }

    private static void requireAmong(List<String> names, String name) {
        if (!names.contains(name)) {
            String known = names.isEmpty() ? "none" : String.join(", ", names);
            throw Problem.badRequest("there is no parameter " + Text.quote(name) + "; here there are " + known);
        }
    }

    Exchange exchange() {
        return exchange;
    }

    /** Returns the whole path, as it was sent. */
    public String path() {
        return exchange.path();
    }

    /** Returns the query as it was sent, for one that may hold a secret: where it can, it keeps it out of access logs. */
    public String takeQuery() {
        String sent = exchange.query();
        exchange.hideQuery();
        return sent;
    }

    /** Returns what the host lets the caller do, if it has authenticated them. */
    public Optional<Permissions> permissions() {
        return exchange.permissions();
    }

    /** Sets a header of the answer, whatever that will be. */
    public void answerWith(String header, String value) {
        exchange.setHeader(header, value);
    }

    public String method() {
        return exchange.method();
    }

    /** Tells whether the method is GET or HEAD. */
    public boolean isRead() {
        return method().equals("GET") || method().equals("HEAD");
    }

    /** Tells whether a page of another site posts this. A browser adds its saved Basic password to such a form. */
    public boolean isCrossSitePost() {
        String site = method().equals("POST") ? header(FETCH_SITE) : null;
        return "cross-site".equals(site) || "same-site".equals(site);
    }

    /** Returns the path below the mount point, still percent-encoded. */
    public List<String> segments() {
        return segments;
    }

    /** Returns the name of a device, feed, token or file: the second segment, or the parameter that stands for it. */
    public String name() {
        String id = query.get(ID);
        return id != null ? id : HttpText.percentDecode("the path", segments.get(1));
    }

    public DeviceId device() {
        return DeviceId.of(name());
    }

    /** Tells whether the query has the parameter, even if empty. */
    public boolean has(String name) {
        return query.containsKey(name);
    }

    /** Returns null for a parameter that is absent or empty. */
    public @Nullable String parameter(String name) {
        String value = query.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    public long number(String name, long least, long most, long otherwise) {
        String text = parameter(name);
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

    /** Returns the parameter {@code limit}: the most items on a page. */
    public int limit(int otherwise) {
        return (int) number("limit", 1, PageLimit.MAX_ITEMS, otherwise);
    }

    /** Returns each line of a header. */
    public List<String> headers(String name) {
        return exchange.headers(name);
    }

    /** Returns the first line of a header, however many it has. */
    public @Nullable String firstHeader(String name) {
        List<String> values = headers(name);
        return values.isEmpty() ? null : values.get(0);
    }

    /** Returns the one value of a header, with a character for each byte. */
    public @Nullable String header(String name) {
        List<String> values = headers(name);
        if (values.isEmpty()) {
            return null;
        }
        if (values.size() > 1 && values.stream().distinct().count() > 1) {
            throw Problem.badRequest("the header " + name + " is given more than once");
        }
        return values.get(0);
    }

    /** Returns the one value of a header, read as UTF-8. */
    public @Nullable String text(String name) {
        String value = header(name);
        return value == null ? null : HttpText.utf8(name, value);
    }

    /** Returns a link to this resource with one parameter set anew. It is relative, so it holds behind any proxy. */
    public String link(String name, String value) {
        return link(segments.get(segments.size() - 1), name, value);
    }

    /** Returns such a link to a neighbouring resource. A null value leaves the parameter out. */
    public String link(String resource, String name, @Nullable String value) {
        // After a final slash, a client would look for the resource inside itself. Without the dot, a colon would end a
        // scheme.
        String folder = path().endsWith("/") ? "../" : "./";
        String path = folder + resource;
        var link = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        for (String each : declared) {
            String text = each.equals(name) ? value : parameter(each);
            if (text != null && !each.equals(Credentials.PARAMETER)) {
                link.add(each + "=" + URLEncoder.encode(text, UTF_8));
            }
        }
        return link.toString();
    }
}
