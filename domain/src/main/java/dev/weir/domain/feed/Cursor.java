package dev.weir.domain.feed;

import dev.weir.domain.text.Text;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * A place in a feed: all up to and including the position has been read.
 *
 * @param epoch tells this feed from any other, and from itself rebuilt or restored
 */
public record Cursor(long epoch, long position) {

    private static final Pattern FORM = Pattern.compile("[0-9a-f]{16}-[0-7][0-9a-f]{15}");
    private static final HexFormat HEX = HexFormat.of();

    /** Reads what {@link #text} gave. */
    public static Cursor parse(String text) {
        if (!FORM.matcher(text).matches()) {
            throw new IllegalArgumentException(Text.quote(text) + " is not a cursor: use the id of an entry");
        }
        return new Cursor(HexFormat.fromHexDigitsToLong(text, 0, 16), HexFormat.fromHexDigitsToLong(text, 17, 33));
    }

    /** Returns an opaque, URL-safe form that sorts as text in feed order. */
    public String text() {
        return HEX.toHexDigits(epoch) + '-' + HEX.toHexDigits(position);
    }
}
