package dev.weir.adapters.http;

/** HTTP's quoted-string, in which a backslash escapes the next character. */
final class QuotedString {
    private QuotedString() {}

    /** Returns the text that a header value quotes, or the value itself if it is not one quoted string. */
    static String unquote(String value) {
        if (!value.startsWith("\"")) {
            return value;
        }
        var text = new StringBuilder();
        int last = value.length() - 1;
        int at = 1;
        while (at < last && value.charAt(at) != '"') {
            at += value.charAt(at) == '\\' ? 1 : 0;
            text.append(value.charAt(at++));
        }
        return at == last && value.charAt(last) == '"' ? text.toString() : value;
    }
}
