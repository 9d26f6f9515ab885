package dev.weir.adapters.http;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** HTTP's quoted-string, in which a backslash escapes the next character. */
final class QuotedString {
    private static final Pattern QUOTED = Pattern.compile("(?s)\"((?:[^\"\\\\]|\\\\.)*+)\"");

    private QuotedString() {}

    /** Returns the text that a header value quotes, or the value itself if it is not one quoted string. */
    static String unquote(String value) {
        Matcher quoted = QUOTED.matcher(value);
        return quoted.matches() ? quoted.group(1).replaceAll("(?s)\\\\(.)", "$1") : value;
    }
}
