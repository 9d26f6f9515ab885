package dev.weir.adapters.feed;

import dev.weir.support.formats.EntryJson;
import dev.weir.support.web.Headers;
import dev.weir.support.web.Request;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The form in which a client wants entries. One that names none that Weir has gets JSON. */
final class Accept {
    private static final Pattern WEIGHT = Pattern.compile(";\\s*[qQ]=([01](?:\\.[0-9]{0,3})?)");

    private Accept() {}

    static boolean wantsStream(Request request) {
        return request.method().equals("GET") && prefers(request, EventFrames.MEDIA_TYPE);
    }

    static boolean wantsAtom(Request request) {
        return prefers(request, AtomXml.MEDIA_TYPE);
    }

    static boolean wantsCsv(Request request) {
        return prefers(request, "text/csv");
    }

    static boolean wantsGzip(Request request) {
        return weight(request, Headers.ACCEPT_ENCODING, "gzip") > 0;
    }

    private static boolean prefers(Request request, String mediaType) {
        double weight = weight(request, Headers.ACCEPT, mediaType);
        return weight > 0
                && weight >= weight(request, Headers.ACCEPT, EntryJson.BATCH_TYPE)
                && weight >= weight(request, Headers.ACCEPT, "application/json");
    }

    private static double weight(Request request, String header, String name) {
        for (String choice : String.join(",", request.headers(header)).split(",", -1)) {
            if (choice.split(";", 2)[0].strip().equalsIgnoreCase(name)) {
                Matcher weight = WEIGHT.matcher(choice);
                return weight.find() ? Double.parseDouble(weight.group(1)) : 1;
            }
        }
        return 0;
    }
}
