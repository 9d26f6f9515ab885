package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Percent-encoding of UTF-8, in which a plus is a plus. */
final class Percent {
    private static final Pattern LONE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private Percent() {}

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A percent sign that starts no escape stands for itself: the CloudEvents SDK sends "50%" as it is. */
    static String decode(String what, String encoded) {
        String escaped = LONE_PERCENT.matcher(encoded).replaceAll("%25").replace("+", "%2B");
        return Utf8.decodeOctets(what, URLDecoder.decode(escaped, ISO_8859_1));
    }
}
