package dev.weir.adapters.http;

import dev.weir.domain.device.DeviceId;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderValues;
import io.undertow.util.HttpString;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The head of a request. Path and query are taken as they were sent: what Undertow decodes depends on the host's
 * options, drops what follows a semicolon, and hides malformed UTF-8.
 */
final class Request {
    private final HttpServerExchange exchange;
    private final List<String> segments;

    Request(HttpServerExchange exchange) {
        this.exchange = exchange;
        this.segments = segmentsBelowMount(exchange);
    }

    private static List<String> segmentsBelowMount(HttpServerExchange exchange) {
        String path = exchange.getRequestPath();
        int mountLength = path.length() - exchange.getRelativePath().length();
        // What precedes the first slash is no segment, nor are the two parts of "//host".
        int skipped = exchange.isHostIncludedInRequestURI() ? 3 : 1;
        for (int i = 0; i < mountLength; i++) {
            skipped += path.charAt(i) == '/' ? 1 : 0;
        }
        List<String> parts = Arrays.asList(exchange.getRequestURI().split("/", -1));
        return parts.subList(Math.min(skipped, parts.size()), parts.size());
    }

    HttpServerExchange exchange() {
        return exchange;
    }

    HttpString method() {
        return exchange.getRequestMethod();
    }

    /** Returns the path below the mount point, still percent-encoded. */
    List<String> segments() {
        return segments;
    }

    /** Returns the device of a path such as {@code /devices/ID/…}. */
    DeviceId device() {
        return DeviceId.of(Percent.decode("the device id", segments.get(1)));
    }

    /** Returns the first query parameter of that name, in which a plus is a space. */
    @Nullable
    String parameter(String name) {
        for (String pair : exchange.getQueryString().split("&", -1)) {
            if (pair.startsWith(name + "=")) {
                return Percent.decode(name, pair.substring(name.length() + 1).replace('+', ' '));
            }
        }
        return null;
    }

    /** Returns the one value of a header, with a character for each byte. */
    @Nullable
    String header(HttpString name) {
        HeaderValues values = exchange.getRequestHeaders().get(name);
        if (values == null) {
            return null;
        }
        if (values.size() > 1 && values.stream().distinct().count() > 1) {
            throw Problem.badRequest("the header " + name + " is given more than once");
        }
        return values.peekFirst();
    }

    /** Returns the one value of a header, read as UTF-8. */
    @Nullable
    String text(HttpString name) {
        String value = header(name);
        return value == null ? null : Utf8.decodeOctets(name.toString(), value);
    }
}
