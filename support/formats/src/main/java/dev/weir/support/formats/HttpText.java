package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Message;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The encodings of text in headers and paths. UTF-8 is strict, since replacing malformed bytes would give two different
 * inputs one meaning. Each {@code what} names the text in the error.
 */
public final class HttpText {
    private static final Pattern LONE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Pattern QUOTED = Pattern.compile("(?s)\"((?:[^\"\\\\]|\\\\.)*+)\"");

    private HttpText() {}

    /** Decodes UTF-8 from text that has a character for each byte, as servers give headers and paths. */
    public static String utf8(String what, String octets) {
        try {
            return UTF_8.newDecoder().decode(ISO_8859_1.encode(octets)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(what + " is not valid UTF-8", e);
        }
    }

    /** A plus is a plus, and a percent sign that starts no escape is itself: the CloudEvents SDK sends "50%" so. */
    public static String percentDecode(String what, String octets) {
        String escaped = LONE_PERCENT.matcher(octets).replaceAll("%25").replace("+", "%2B");
        return utf8(what, URLDecoder.decode(escaped, ISO_8859_1));
    }

    /** Returns the text that a header value quotes, or the value itself if it is not one quoted string. */
    public static String unquote(String value) {
        Matcher quoted = QUOTED.matcher(value);
        return quoted.matches() ? quoted.group(1).replaceAll("(?s)\\\\(.)", "$1") : value;
    }

    /**
     * Returns the key that an {@code Idempotency-Key} gives, quoted or not; an empty one for null.
     *
     * @throws IllegalArgumentException if it is empty or too long
     */
    public static String idempotencyKey(@Nullable String value) {
        if (value == null) {
            return "";
        }
        String key = unquote(value);
        if (Text.checkedLength("Idempotency-Key", key, Message.MAX_ID_BYTES) == 0) {
            throw new IllegalArgumentException("Idempotency-Key is empty");
        }
        return key;
    }
}
