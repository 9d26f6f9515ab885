package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.HexFormat;

/** Percent-encoding of UTF-8, in which a plus is a plus. */
final class Percent {
    private Percent() {}

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A percent sign that two hex digits do not follow stands for itself, as in browsers. */
    static String decode(String what, String encoded) {
        if (encoded.indexOf('%') < 0) {
            return Utf8.decodeOctets(what, encoded);
        }
        var octets = new StringBuilder(encoded.length());
        int at = 0;
        while (at < encoded.length()) {
            boolean escape = encoded.charAt(at) == '%'
                    && at + 2 < encoded.length()
                    && HexFormat.isHexDigit(encoded.charAt(at + 1))
                    && HexFormat.isHexDigit(encoded.charAt(at + 2));
            octets.append(escape ? (char) HexFormat.fromHexDigits(encoded, at + 1, at + 3) : encoded.charAt(at));
            at += escape ? 3 : 1;
        }
        return Utf8.decodeOctets(what, octets.toString());
    }
}
